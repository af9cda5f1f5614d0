package shell

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"sync"
)

var serverStarted = sync.OnceValue(func() int64 {
	self, _ := readProcess(os.Getpid())
	return self.started
})

// processes lists the live processes that are no older than the server.
func processes() []process {
	entries, _ := os.ReadDir("/proc")
	var table []process
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if p, live := readProcess(pid); live && p.started >= serverStarted() {
			table = append(table, p)
		}
	}
	return table
}

// readProcess reads the fields that proc_pid_stat(5) numbers 3, 4, 6 and 22.
func readProcess(pid int) (p process, live bool) {
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	fields := strings.Fields(string(data[bytes.LastIndexByte(data, ')')+1:]))
	if len(fields) < 20 {
		return p, false
	}
	p.pid = pid
	p.parent, _ = strconv.Atoi(fields[1])
	p.session, _ = strconv.Atoi(fields[3])
	p.started, _ = strconv.ParseInt(fields[19], 10, 64)
	return p, fields[0] != "Z"
}

func (p process) marked(prefix string) bool {
	env, _ := os.ReadFile("/proc/" + strconv.Itoa(p.pid) + "/environ")
	return bytes.Contains(env, []byte(markVariable+"="+prefix))
}
