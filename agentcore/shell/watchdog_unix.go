//go:build unix

package shell

import (
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
)

// watchdogScript reads lists of process groups, and ends those of the last
// list when its input closes.
const watchdogScript = `while read -r line; do groups=$line; done
[ -z "$groups" ] || { kill -s TERM -- $groups; sleep 1; kill -s KILL -- $groups; }`

// watchdog is a small shell that ends the running jobs if the server is
// killed and so cannot. It starts with the first job. A nil one does nothing.
type watchdog struct {
	mu     sync.Mutex
	groups []string
	cmd    *exec.Cmd
	input  io.WriteCloser
}

func (w *watchdog) watch(group int) {
	if w == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.cmd == nil {
		w.cmd = exec.Command("/bin/sh", "-c", watchdogScript)
		w.cmd.Dir, w.cmd.Env = "/", []string{"PATH=/usr/bin:/bin"}
		w.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		w.input, _ = w.cmd.StdinPipe()
		_ = w.cmd.Start() // without it, jobs still end on every orderly exit
	}
	w.groups = append(w.groups, fmt.Sprint(-group))
	w.send()
}

func (w *watchdog) forget(group int) {
	if w == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.groups = slices.DeleteFunc(w.groups, func(g string) bool { return g == fmt.Sprint(-group) })
	w.send()
}

func (w *watchdog) send() {
	if w.input != nil {
		fmt.Fprintln(w.input, strings.Join(w.groups, " "))
	}
}

func (w *watchdog) close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.input != nil {
		w.input.Close()
		w.input = nil
		_ = w.cmd.Wait()
	}
}
