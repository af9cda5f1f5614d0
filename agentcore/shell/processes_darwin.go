package shell

import (
	"bytes"
	"os"

	"golang.org/x/sys/unix"
)

// zombie is SZOMB of <sys/proc.h>.
const zombie = 5

// processes lists the user's live processes.
func processes() []process {
	entries, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid())
	var table []process
	for i := range entries {
		entry := &entries[i]
		pid := int(entry.Proc.P_pid)
		if session, err := unix.Getsid(pid); err == nil && entry.Proc.P_stat != zombie {
			table = append(table, process{pid, int(entry.Eproc.Ppid), session, entry.Proc.P_starttime.Nano()})
		}
	}
	return table
}

func (p process) marked(prefix string) bool {
	argumentsAndEnv, _ := unix.SysctlRaw("kern.procargs2", p.pid)
	return bytes.Contains(argumentsAndEnv, []byte("\x00"+markVariable+"="+prefix))
}
