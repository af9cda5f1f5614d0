package e2e

import (
	"path/filepath"
	"testing"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

func TestDemoEditsRollsBackAndLeavesNothing(t *testing.T) {
	t.Parallel()
	w := acptest.NewWorld(t)
	out := w.Run("demo")
	acptest.Equal(t, "exit code", out.Code, 0)
	acptest.Contains(t, out.Stdout, "scripted", `+    return f"Hello, {name}"`, "Restored 1 file", "Brought back 1 file")
	acptest.Equal(t, "requests to the user's model", len(w.Model.Requests()), 0)
	w.WantNoFile("greet.py")
	w.WantNoFile(filepath.Join(w.Home, "logs"))
}

func TestVersionTellsUsFromUpstream(t *testing.T) {
	t.Parallel()
	acptest.Contains(t, acptest.NewWorld(t).Run("--version").Stdout, "hermes-acp-go ", "independent")
}

func TestOneTurnPrintsOnlyTheAnswerAndRefusesWhatWouldAsk(t *testing.T) {
	t.Parallel()
	w := acptest.NewWorld(t)
	write := scripted.Call("write_file", map[string]any{"path": "a.txt", "content": "a\n"})
	w.Model.Script(write, scripted.Say("No \x1b[2Jluck."))
	out := w.Run("chat", "-q", "Make a file")
	acptest.Equal(t, "answer", out.Stdout, "No ␛[2Jluck.\n")
	acptest.Contains(t, out.Stderr, "needs approval", "--mode")
	w.WantNoFile("a.txt")

	w.Model.Script(write, scripted.Say("Done."))
	acptest.Equal(t, "exit code", w.Run("chat", "-q", "Try again", "--mode", "accept_edits", "--resume", "Make a file").Code, 0)
	w.WantFile("a.txt", "a\n")

	acptest.Contains(t, w.Run("chat", "-q", "/rollback 1", "--resume", "Make a file").Stdout, "Restored 1 file")
	w.WantNoFile("a.txt")
	acptest.Equal(t, "exit code of a failed command", w.Run("chat", "-q", "/rollback 7", "--resume", "Make a file").Code, 1)
}
