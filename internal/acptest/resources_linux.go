package acptest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// Resources is what a server holds.
type Resources struct {
	Descriptors, Children int
	// PrivateKB leaves out the binary's own pages.
	PrivateKB int
}

// Resources measures the running server.
func (e *Editor) Resources() (held Resources) {
	e.t.Helper()
	proc := fmt.Sprint("/proc/", e.process.cmd.Process.Pid)
	descriptors, err := os.ReadDir(proc + "/fd")
	must(e.t, err)
	held.Descriptors = len(descriptors)
	lists, _ := filepath.Glob(proc + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list) // A thread may have ended.
		held.Children += len(strings.Fields(string(children)))
	}
	_, anonymous, _ := strings.Cut(e.Read(proc+"/status"), "RssAnon:")
	_, err = fmt.Sscan(anonymous, &held.PrivateKB)
	must(e.t, err)
	return held
}

// EndAndCountGoroutines makes the server dump its stacks, which ends it.
func (e *Editor) EndAndCountGoroutines() int {
	e.t.Helper()
	checkNoCrash(e.t, e.Stderr())
	must(e.t, e.process.cmd.Process.Signal(syscall.SIGQUIT))
	e.AwaitExit()
	count := strings.Count(e.Stderr(), "\ngoroutine ")
	must(e.t, os.Truncate(e.process.stderr, 0))
	return count
}
