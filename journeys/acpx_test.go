//go:build journey

package journeys

import (
	"strconv"
	"testing"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

// acpxDenied is acpx's exit code for a turn whose approvals were all denied.
const acpxDenied = 5

// editWithAcpx has acpx, a headless ACP client, ask for one edit and answer by its policy.
func editWithAcpx(t *testing.T, policy string) (*acptest.World, acptest.Output) {
	w := acptest.NewWorld(t, acptest.Files{"greeting.txt": "hello\r\nworld\r\n"})
	w.Model.Script(scripted.Read("greeting.txt"), scripted.Replace("greeting.txt", "world", "editor"), scripted.Say("That is all."))
	output := w.Exec("", tool(t, "code-server/bin/node"), tool(t, "acpx/node_modules/acpx/dist/cli.js"),
		"--agent", strconv.Quote(acptest.Binary(t)), policy, "exec", "Greet the editor")
	t.Log(output.Stdout, output.Stderr)
	acptest.Contains(t, output.Stdout, "greeting.txt", "That is all.", "end_turn")
	return w, output
}

func TestAcpxApprovesAnEdit(t *testing.T) {
	w, output := editWithAcpx(t, "--approve-all")
	acptest.Equal(t, "the exit code", output.Code, 0)
	w.WantFile("greeting.txt", "hello\r\neditor\r\n")
}

func TestAcpxDeniesAnEdit(t *testing.T) {
	w, output := editWithAcpx(t, "--approve-reads")
	acptest.Equal(t, "the exit code", output.Code, acpxDenied)
	w.WantFile("greeting.txt", "hello\r\nworld\r\n")
	acptest.Contains(t, w.LastResult().Field("error"), "rejected")
}
