package acptest

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// process is a running server.
type process struct {
	cmd    *exec.Cmd
	input  *os.File
	output *os.File
	stderr string // a file, so that a child that inherits it holds nothing up
	exited chan struct{}
}

func (w *World) startProcess(s settings) process {
	w.t.Helper()
	cmd := exec.Command(Binary(w.t), s.args...)
	stdin, input, err := os.Pipe()
	must(w.t, err)
	output, stdout, err := os.Pipe()
	must(w.t, err)
	stderr, err := os.CreateTemp(filepath.Dir(w.temp), "stderr")
	must(w.t, err)
	cmd.Dir, cmd.Env = w.StartDir, w.environ(s)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, stderr
	must(w.t, errors.Join(cmd.Start(), stdin.Close(), stdout.Close(), stderr.Close()))
	p := process{cmd, input, output, stderr.Name(), make(chan struct{})}
	go func() {
		_ = cmd.Wait() // AwaitExit reports the status
		close(p.exited)
	}()
	return p
}

// Pid is the server's process id.
func (e *Editor) Pid() int { return e.process.cmd.Process.Pid }

// Stderr is what the server has written to standard error.
func (e *Editor) Stderr() string { return e.Read(e.process.stderr) }

// CloseInput closes the server's standard input, as an editor does when it quits.
func (e *Editor) CloseInput() { _ = e.process.input.Close() }

// CloseOutput stops reading, so that the server's next write fails.
func (e *Editor) CloseOutput() { _ = e.process.output.Close() }

// Terminate sends the server SIGTERM.
func (e *Editor) Terminate() {
	e.t.Helper()
	must(e.t, e.process.cmd.Process.Signal(syscall.SIGTERM))
}

// Kill ends the server with no chance to clean up, and waits until it is gone.
func (e *Editor) Kill() {
	_ = e.process.cmd.Process.Kill() // fails only if it has already gone
	<-e.process.exited
}

// AwaitExit waits for the server to end and returns its exit code, -1 after a signal.
func (e *Editor) AwaitExit() int {
	e.t.Helper()
	Await(e.t, "the server to exit", func() bool { return Closed(e.process.exited) })
	return e.process.cmd.ProcessState.ExitCode()
}

// AwaitPid waits for a command to write a process id to a file, as `echo $$ > name` does.
func (w *World) AwaitPid(name string) int {
	w.t.Helper()
	Await(w.t, "a process id in "+name, func() bool { return w.Exists(name) && strings.HasSuffix(w.Read(name), "\n") })
	pid, err := strconv.Atoi(strings.TrimSpace(w.Read(name)))
	must(w.t, err)
	return pid
}

// AwaitGone waits until a process has ended.
func (w *World) AwaitGone(pid int) {
	w.t.Helper()
	Await(w.t, "process "+strconv.Itoa(pid)+" to end", func() bool { return !Alive(pid) })
}

// Alive reports whether a process is running. One that only waits to be reaped is not.
func Alive(pid int) bool {
	if stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat"); err == nil {
		return !strings.Contains(string(stat), ") Z ")
	}
	found, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer func() { _ = found.Release() }()
	return !errors.Is(found.Signal(syscall.Signal(0)), os.ErrProcessDone)
}

func checkNoCrash(t testing.TB, stderr string) {
	t.Helper()
	if strings.Contains(stderr, "WARNING: DATA RACE") || strings.Contains(stderr, " [running]:") {
		t.Errorf("the program panicked or has a data race:\n%s", stderr)
	}
}
