//go:build unix

package shell

import (
	"cmp"
	"os/exec"
	"slices"
	"sync/atomic"
	"syscall"
	"time"
)

// tree is the processes of one job: those in its Unix session, those that
// carry its mark, and their descendants.
type tree struct {
	cmd      *exec.Cmd
	leader   int
	reaped   atomic.Bool
	mark     string
	watchdog *watchdog
}

// process is a live entry of the system's process table.
type process struct {
	pid, parent, session int
	// started tells apart two processes that have had the same pid.
	started int64
}

// startTree starts cmd in a new session, away from the user's terminal.
func startTree(cmd *exec.Cmd, mark string, w *watchdog) (*tree, error) {
	// Only a terminal serves as both input and output.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: any(cmd.Stdin) == any(cmd.Stdout)}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	w.watch(cmd.Process.Pid)
	return &tree{cmd: cmd, leader: cmd.Process.Pid, mark: mark, watchdog: w}, nil
}

func (t *tree) waitForLeader() (code int) {
	err := t.cmd.Wait()
	t.reaped.Store(true)
	if err != nil && t.cmd.ProcessState == nil {
		return -1
	}
	if status := t.cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int(status.Signal())
	}
	return t.cmd.ProcessState.ExitCode()
}

// recycled reports whether the leader's number now belongs to a stranger,
// which can happen only once its session is empty.
func (t *tree) recycled() bool {
	return t.reaped.Load() && syscall.Kill(t.leader, 0) != syscall.ESRCH
}

// running is a quick test that sees the leader's process group only.
func (t *tree) running() bool {
	return syscall.Kill(-t.leader, 0) == nil && !t.recycled()
}

func (t *tree) end() {
	ours := !t.recycled()
	endProcesses(func(p process) bool { return ours && p.session == t.leader || t.mark != "" && p.marked(t.mark) })
	// The process table can be hidden, as in a container without /proc.
	if t.running() {
		_ = syscall.Kill(-t.leader, syscall.SIGKILL)
	}
}

func (t *tree) release() { t.watchdog.forget(t.leader) }

// endMarked ends the processes whose mark starts with prefix.
func endMarked(prefix string) {
	endProcesses(func(p process) bool { return p.marked(prefix) })
}

// endProcesses ends the chosen processes and their descendants: first by
// asking, then by force.
func endProcesses(chosen func(process) bool) {
	known := map[int]int64{} // remembered, since a child is hard to trace once its parent is gone
	signal := func(signals ...syscall.Signal) (found bool) {
		for _, p := range withDescendants(processes(), func(p process) bool {
			started, seen := known[p.pid]
			return seen && started == p.started || chosen(p)
		}) {
			known[p.pid], found = p.started, true
			for _, s := range signals {
				_ = syscall.Kill(p.pid, s)
			}
		}
		return found
	}
	if signal(syscall.SIGTERM, syscall.SIGCONT) && !awaitFalse(grace, func() bool { return signal() }) {
		awaitFalse(500*time.Millisecond, func() bool { return signal(syscall.SIGKILL) })
	}
}

// withDescendants lists parents first, so that none starts a replacement for
// a child that has just been ended.
func withDescendants(table []process, chosen func(process) bool) []process {
	var found []process
	children := map[int][]process{}
	for _, p := range table {
		if chosen(p) {
			found = append(found, p)
		} else {
			children[p.parent] = append(children[p.parent], p)
		}
	}
	slices.SortFunc(found, func(a, b process) int { return cmp.Or(cmp.Compare(a.started, b.started), a.pid-b.pid) })
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].pid]...)
	}
	return found
}
