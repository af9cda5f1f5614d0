package e2e

import (
	"testing"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

func TestForkStartsTheMCPServersThatItIsGiven(t *testing.T) {
	e := acptest.Start(t)
	session := e.NewSession()
	session.Prompt("Hello", scripted.Say("Hello."))
	server := map[string]any{"name": "mute", "command": acptest.Need(t, "sh"), "args": []string{"-c", "echo $$ > server.pid; exec cat >/dev/null"}, "env": []any{}}
	e.Call("session/fork", map[string]any{"sessionId": session.ID, "cwd": e.Dir, "mcpServers": []any{server}})
	e.AwaitPid("server.pid")
}
