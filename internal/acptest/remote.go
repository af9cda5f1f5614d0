package acptest

import (
	"testing"

	"hermes-acp/internal/scripted"
)

// CheckRemoteBackend tests what the ssh and docker backends have in common. The
// editor's backend must lead back to this machine, so that its processes can be seen.
func CheckRemoteBackend(t *testing.T, e *Editor) {
	s := e.NewSession()
	call := func(tool string, args map[string]any) scripted.Result {
		s.Prompt("Do it", scripted.Call(tool, args), scripted.Say("Done."))
		return e.LastResult()
	}
	run := func(command string) scripted.Result { return call("terminal", map[string]any{"command": command}) }

	s.Prompt("Look", scripted.Run("pwd"), scripted.Say("Done.")).WantApprovals(1).WantText("Commands run ", "Checkpoints")

	const odd = "it's a \"$(touch injected)\" `dir`\\"
	e.Write(odd+"/file", "")
	Equal(t, "workdir", call("terminal", map[string]any{"command": "ls", "workdir": e.Path(odd)}).Field("output"), "file")
	moved := run("cd " + e.Dir + "/it*; export ODD=\"${PWD##*/}\n\" GONE=1; echo é >&2; exit 7")
	Contains(t, moved, `"output":"é"`, `"exit_code":7`)
	run("unset GONE")
	Equal(t, "state", run(`pwd; printf '%s|%s' "$ODD" "$GONE"; cat`).Field("output"), e.Path(odd)+"\n"+odd+"\n|")
	e.WantNoFile(odd + "/injected")
	run(`rm -r "$PWD"`)
	Contains(t, run("echo ran").Field("error"), "no longer exists")
	run("cd " + e.Dir)
	Equal(t, "bounded", len(run("yes | head -c 3000000").Field("output")) <= 50000, true)

	id := call("terminal", map[string]any{"command": "test -t 0 || cat", "background": true}).Field("session_id")
	call("process", map[string]any{"action": "submit", "session_id": id, "data": odd})
	call("process", map[string]any{"action": "close", "session_id": id})
	Equal(t, "input", call("process", map[string]any{"action": "wait", "session_id": id}).Field("output"), odd)
	Need(t, "script")
	Equal(t, "pty", call("terminal", map[string]any{"command": "test -t 0 && echo tty", "pty": true}).Field("output"), "tty")

	stubborn := func(name string) string {
		return `echo so-far; setsid sh -c 'trap "" TERM; echo $$ >` + name + `; while :; do sleep 1; done' & wait`
	}
	Contains(t, call("terminal", map[string]any{"command": stubborn("limited"), "timeout": 5}), "so-far", "timed out")
	e.AwaitGone(e.AwaitPid("limited"))

	turn := s.Start("Run", scripted.Run(stubborn("cancelled")))
	pid := e.AwaitPid("cancelled")
	s.Cancel()
	turn.WantStop("cancelled")
	e.AwaitGone(pid)

	call("terminal", map[string]any{"command": stubborn("orphaned"), "background": true})
	pid = e.AwaitPid("orphaned")
	s.SetMode("plan")
	Contains(t, run("ls").Field("error"), "Plan mode")
	e.Kill()
	e.AwaitGone(pid)
}
