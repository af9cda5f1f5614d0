package e2e

import (
	"testing"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/lsptest"
	"hermes-acp/internal/scripted"
)

// lspShoutOverACP has another process make two hunks in a.txt, and waits until they show.
func lspShoutOverACP(e *lsptest.Editor, more ...scripted.Step) *acptest.Session {
	session := e.Start().NewSession()
	session.SetMode("accept_edits")
	session.Prompt("Shout it", append(more, lspShout(), scripted.Say("Done."))...)
	e.AwaitBuffer("a.txt", lspWith("one", "ONE", "two", "TWO"))
	e.AwaitDiagnostics("a.txt", 2, "Changed by Hermes")
	return session
}

func TestLSPReviewsHunksMadeOverACP(t *testing.T) {
	e := startLSP(t, lsptest.Options{})
	session := lspShoutOverACP(e)
	hints := e.AwaitDiagnostics("a.txt", 2, "+1 −1")
	acptest.Equal(t, "hint", hints[1], lsptest.Diagnostic{Range: e.Find("a.txt", "TWO"), Severity: 4, Source: "hermes", Message: "Changed by Hermes: +1 −1"})
	e.AwaitReceived("workspace/codeLens/refresh", "")

	e.Type("a.txt", "# hermes", "mine\n# hermes")
	acptest.Contains(t, e.Hover("a.txt", "TWO"), "-two\n+TWO", "Shout it")
	acptest.Equal(t, "hover elsewhere", e.Hover("a.txt", "mine"), "")
	lenses := e.Lenses("a.txt")
	acptest.Equal(t, "line of the last lens", lenses[3].Range.Start.Line, 5)

	e.Execute(lenses[3].Command)
	e.AwaitMessage("Rejected 1 change. Unsaved: a.txt")
	e.AwaitBuffer("a.txt", lspWith("one", "ONE", "# hermes", "mine\n# hermes"))
	e.Execute(lenses[3].Command)
	e.AwaitMessage(`"type":1`)
	e.Act("a.txt", "ONE", "Accept this change")
	e.AwaitDiagnostics("a.txt", 0, "")
	e.Save("a.txt")
	session.Prompt("Go on", scripted.Say("OK"))
	acptest.Contains(t, e.LastRequest().Last().Text, "rejected", "+TWO")
}

func TestLSPSettlesAFileAndEverything(t *testing.T) {
	e := startLSP(t, lsptest.Options{})
	lspShoutOverACP(e, scripted.Write("new.txt", "new\n"))
	e.AwaitDiagnostics("new.txt", 1, "Created by Hermes")
	e.Act("a.txt", "", "Accept this file")
	e.AwaitDiagnostics("a.txt", 0, "")
	e.Act("a.txt", "", "Reject all changes, in 1 file")
	e.AwaitDiagnostics("new.txt", 0, "")
	e.WantNoFile("new.txt")
	e.AwaitBuffer("a.txt", lspWith("one", "ONE", "two", "TWO"))
}

func TestLSPRollsBackAnotherProcessesTurn(t *testing.T) {
	e := startLSP(t, lsptest.Options{})
	session := lspShoutOverACP(e, scripted.Write("new.txt", "new\n"))
	e.Act("a.txt", "", "Preview undoing")
	acptest.Contains(t, e.Buffer(e.AwaitShown("previews")), "-ONE\n+one", "new.txt")
	e.WantFile("new.txt", "new\n")

	e.Act("a.txt", "", "Undo the last turn")
	e.AwaitMessage("Restored 2 files")
	e.AwaitBuffer("a.txt", lspFile)
	e.WantNoFile("new.txt")
	session.Prompt("/rollback").WantText("nothing to undo")

	e.Act("a.txt", "", "Redo")
	e.AwaitMessage("Brought back 2 files")
	e.Act("a.txt", "", "Restore this file")
	e.AwaitMessage("Restored 1 file")
	e.AwaitBuffer("a.txt", lspFile)
	e.WantFile("new.txt", "new\n")
}

func TestLSPChoosesACheckpointAndForcesAConflict(t *testing.T) {
	e := startLSP(t, lsptest.Options{})
	lspShoutOverACP(e).Prompt("Add a file", scripted.Write("new.txt", "new\n"), scripted.Say("Done."))
	e.Type("a.txt", "ONE", "MINE")
	e.Choose("Shout it", "files and chat", "Overwrite")
	e.Act("a.txt", "", "Choose a checkpoint")
	e.AwaitReceived("window/showMessageRequest", "a.txt was left alone")
	e.AwaitMessage("Restored")
	e.AwaitBuffer("a.txt", lspFile)
	e.WantNoFile("new.txt")
	e.Act("a.txt", "", "Redo")
	e.AwaitBuffer("a.txt", lspWith("one", "MINE", "two", "TWO"))
}

func TestLSPModelReadsWhatARejectLeftUnsaved(t *testing.T) {
	e := startLSP(t, lsptest.Options{})
	e.Choose("Apply the rest")
	lspDo(e, scripted.Write("approved.txt", ""), lspShout())
	e.AwaitMessage("All done.")
	e.Save("a.txt")
	e.Act("a.txt", "", "Reject this file")
	e.AwaitMessage("Rejected")
	e.AwaitBuffer("a.txt", lspFile)
	e.WantFile("a.txt", lspWith("one", "ONE", "two", "TWO"))
	lspDo(e, scripted.Read("a.txt"))
	e.AwaitMessage("All done.")
	acptest.Lacks(t, e.LastResult(), "ONE", "TWO")
}

func TestLSPDiscardedEditLeavesNothingPending(t *testing.T) {
	e := startLSP(t, lsptest.Options{})
	e.Choose("Apply the rest")
	lspDo(e, lspShout())
	e.AwaitMessage("All done.")
	e.AwaitDiagnostics("a.txt", 1, "Changed by Hermes")
	e.Close("a.txt")
	e.AwaitDiagnostics("a.txt", 0, "")
	e.Open("a.txt")
	e.Act("a.txt", "", "Undo the last turn")
	e.AwaitMessage("Restored 0 files")
	e.WantFile("a.txt", lspFile)
}

func TestLSPRollsBackLineEndingsOnDisk(t *testing.T) {
	e := startLSP(t, lsptest.Options{})
	e.Choose("Allow")
	lspDo(e, scripted.Run(`printf 'one\r\n' > a.txt`))
	e.AwaitMessage("All done.")
	e.AwaitBuffer("a.txt", "one\n")
	e.Act("a.txt", "", "Undo the last turn")
	e.AwaitMessage("Restored 1 file")
	e.WantFile("a.txt", lspFile)
	e.AwaitBuffer("a.txt", lspFile)
}
