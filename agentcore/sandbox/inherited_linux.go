package sandbox

import (
	"os"
	"strconv"
	"syscall"
)

// keepInherited stops children from getting the descriptors that this process
// was started with. An editor's socket among them would lead out of the sandbox.
func keepInherited() error {
	entries, err := os.ReadDir("/proc/self/fd")
	for _, entry := range entries {
		if fd, _ := strconv.Atoi(entry.Name()); fd > syscall.Stderr {
			syscall.CloseOnExec(fd)
		}
	}
	return err
}
