//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

// stubbornPipeline prints a line and hangs, with a grandchild that ignores SIGTERM.
const stubbornPipeline = `echo so-far; (sh -c 'trap "" TERM; echo $$ >pid; while :; do sleep 1; done'; true) | cat`

// terminalResult runs one command in a turn of its own.
func terminalResult(e *acptest.Editor, s *acptest.Session, command string) scripted.Result {
	s.Prompt("Run it", scripted.Run(command), scripted.Say("Done."))
	return e.LastResult()
}

func TestCN2_CancelEndsTheWholeTree(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	s := e.NewSession()
	turn := s.Start("Run it", scripted.Run(stubbornPipeline))
	pid := e.AwaitPid("pid")
	s.Cancel()
	turn.WantStop("cancelled")
	e.AwaitGone(pid)
	s.Prompt("Go on", scripted.Say("Yes."))
	acptest.Contains(t, e.LastResult(), "so-far", "partly")
}

func TestCN2_TimeLimitEndsTheWholeTree(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Config("terminal:\n  timeout: 3\n"))
	result := terminalResult(e, e.NewSession(), stubbornPipeline)
	acptest.Contains(t, result.Field("output"), "so-far")
	acptest.Contains(t, result.Field("error"), "timed out after 3 s")
	acptest.Equal(t, "alive", acptest.Alive(e.AwaitPid("pid")), false)
}

func TestCN3_BackgroundProcessDoesNotHoldTheCall(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*acptest.Editor, *acptest.Session){
		"session closed": func(_ *acptest.Editor, s *acptest.Session) { s.Close() },
		"editor quits":   func(e *acptest.Editor, _ *acptest.Session) { e.CloseInput() },
		"server killed":  func(e *acptest.Editor, _ *acptest.Session) { e.Kill() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := acptest.Start(t)
			s := e.NewSession()
			acptest.Equal(t, "output", terminalResult(e, s, "sleep 600 & echo $! >pid; echo ok").Field("output"), "ok")
			pid := e.AwaitPid("pid")
			acptest.Equal(t, "alive", acptest.Alive(pid), true)
			end(e, s)
			e.AwaitGone(pid)
		})
	}
}

func TestCN4_CommandsHaveNoInputAndNoTerminal(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	s := e.NewSession()
	acptest.Equal(t, "cat", terminalResult(e, s, "cat").Field("exit_code"), "0")
	acptest.Contains(t, terminalResult(e, s, "read password </dev/tty || echo refused").Field("output"), "refused")
	const listOpen = `for n in 3 4 5 6 7 8 9; do (: >&$n) 2>/dev/null && echo open $n; done; echo checked`
	acptest.Equal(t, "descriptors", terminalResult(e, s, listOpen).Field("output"), "checked")
}

func TestPI1_BannersOfChildrenStayOffTheWire(t *testing.T) {
	t.Parallel()
	w := acptest.NewWorld(t, acptest.Env("SHELL=/bin/sh"))
	w.Write(w.UserHome+"/.profile", "echo WELCOME; echo WELCOME >&2; read answer; export GREETED=yes\n")
	e := w.Start()
	result := terminalResult(e, e.NewSession(), "echo $GREETED; echo banner >/dev/stderr")
	acptest.Equal(t, "output", result.Field("output"), "yes\nbanner")
	acptest.Lacks(t, e.Messages().Output()+e.Stderr(), "WELCOME")
}

func TestPI10_OutputIsLiveAndBounded(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	const command = `echo first-$((1+1)); until [ -e go ]; do sleep 0.05; done; seq -f 'line %g' 35000`
	turn := e.NewSession().Start("Run it", scripted.Run(command), scripted.Say("Done."))
	turn.Await("the first line", func() bool { return len(turn.Calls()) > 0 && strings.Contains(turn.Call(0).Text, "first-2") })
	e.Write("go", "")
	turn.WantStop("end_turn").WantStatuses("completed")

	output := e.LastResult().Field("output")
	acptest.Contains(t, output, "first-2\nline 1\n", "output cut", "line 35000")
	const printed = 35000 * len("line 10000\n")
	if wire := len(turn.Messages().Output()); len(output) > 50_000 || wire > printed {
		t.Errorf("of %d bytes, the model got %d and the editor %d", printed, len(output), wire)
	}
}

func TestTerminalFindsProgramsOnTheLoginPath(t *testing.T) {
	t.Parallel()
	w := acptest.NewWorld(t, acptest.Env("SHELL="+acptest.Need(t, "bash")))
	w.Write(w.UserHome+"/.bashrc", "case $- in *i*) ;; *) return;; esac\nexport PATH=~/tools:$PATH\n")
	w.Write(w.UserHome+"/tools/mytool", "#!/bin/sh\necho found\n")
	w.Chmod(w.UserHome+"/tools/mytool", 0o755)
	e := w.Start()
	acptest.Equal(t, "output", terminalResult(e, e.NewSession(), "mytool").Field("output"), "found")
}

func TestTerminalStatePersistsWithinItsSession(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Files{"sub/a": ""})
	s := e.NewSession()
	acptest.Equal(t, "exit code", terminalResult(e, s, "cd sub; export KEPT=yes; exit 3").Field("exit_code"), "3")
	s.Prompt("Elsewhere", scripted.Call("terminal", map[string]any{"command": "pwd", "workdir": ".."}), scripted.Say("Done."))
	acptest.Equal(t, "workdir", e.LastResult().Field("output"), e.Dir)
	const show = `echo "$PWD:$KEPT"`
	acptest.Equal(t, "this session", terminalResult(e, s, show).Field("output"), e.Path("sub")+":yes")
	acptest.Equal(t, "another session", terminalResult(e, e.NewSession(), show).Field("output"), e.Dir+":")
}

func TestTerminalGetsNoProviderKeys(t *testing.T) {
	t.Parallel()
	w := acptest.NewWorld(t, acptest.Env("OPENROUTER_API_KEY=inherited", "PLAIN=plain", "SHELL=/bin/sh"),
		acptest.Config("terminal:\n  env_passthrough: [PASSED, OPENAI_API_KEY]\n"))
	w.Write(w.Home+"/.env", "PASSED=passed\nUNLISTED=unlisted\nOPENAI_API_KEY=listed\n")
	w.Write(w.UserHome+"/.profile", "export ANTHROPIC_API_KEY=profile\n")
	e := w.Start()
	result := terminalResult(e, e.NewSession(), "echo $PLAIN $PASSED $UNLISTED $OPENROUTER_API_KEY $OPENAI_API_KEY $ANTHROPIC_API_KEY")
	acptest.Equal(t, "output", result.Field("output"), "plain passed")
}

func TestTerminalRefusesWhatItCannotDo(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		backend, argument string
		value             any
		want              string
	}{
		{"modal", "timeout", 5, "terminal.backend"},
		{"ssh", "timeout", 5, "terminal.ssh_host"},
		{"local", "watch_patterns", []string{""}, "watch_patterns"},
		{"local", "timeout", 601, "600"},
		{"local", "workdir", "missing", "not a directory"},
	} {
		t.Run(c.want, func(t *testing.T) {
			t.Parallel()
			e := acptest.Start(t, acptest.Config(fmt.Sprintf("terminal:\n  backend: %s\n", c.backend)))
			call := scripted.Call("terminal", map[string]any{"command": "touch ran", c.argument: c.value})
			e.NewSession().Prompt("Run it", call, scripted.Say("Done.")).WantApprovals(0).WantStatuses("failed")
			acptest.Contains(t, e.LastResult().Field("error"), c.want)
			e.WantNoFile("ran")
		})
	}
}
