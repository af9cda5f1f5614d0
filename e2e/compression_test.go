package e2e

import (
	"fmt"
	"strings"
	"testing"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

const compressionSummary = "They discussed lorem."

func compressionWorld(t *testing.T, config string, options ...acptest.Option) *acptest.Editor {
	e := acptest.Start(t, append(options, acptest.Config(config))...)
	e.Model.OtherwiseAside(scripted.Say(compressionSummary))
	return e
}

// talkAtLength adds turns of about 500 tokens each.
func talkAtLength(s *acptest.Session, from, to int) {
	for n := from; n <= to; n++ {
		s.Prompt(fmt.Sprintf("question-%d.", n), scripted.Say(fmt.Sprintf("answer-%d. ", n)+strings.Repeat("lorem ", 330)))
	}
}

func compressionTooLong() scripted.Step {
	return scripted.Fail(400, "This model's maximum context length is 8192 tokens. However, your messages resulted in 9000 tokens.")
}

func TestSD7_CompactedSessionSurvivesARestart(t *testing.T) {
	t.Parallel()
	e := compressionWorld(t, "")
	s := e.NewSession()
	s.Prompt("Plan it", scripted.Say("Soon."))
	s.Prompt("Now", scripted.Call("todo", map[string]any{"todos": []any{map[string]any{"id": "1", "content": "Paint the shed", "status": "pending"}}}), scripted.Say("Planned."))
	talkAtLength(s, 1, 12)
	s.Prompt("/compress the shed").WantText("Compressed")
	acptest.Contains(t, e.Model.Asides()[0].Body, "the shed", "question-5.")

	e = e.Restart()
	acptest.Equal(t, "listed sessions", len(e.Sessions()), 1)
	loaded := e.Load(s.ID)
	acptest.Equal(t, "replays of each prompt", strings.Count(loaded.Replay.UserText(), "question-"), 12)
	acptest.Lacks(t, loaded.Replay.Output(), compressionSummary)
	acptest.Contains(t, loaded.AwaitUpdate("plan").Line, "Paint the shed")
	loaded.Prompt("Go on", scripted.Say("Fine."))
	acptest.Contains(t, e.LastRequest().Body, "Plan it", compressionSummary, "Paint the shed", "answer-12.")
	acptest.Lacks(t, e.LastRequest().Body, "question-5.")
}

func TestRollbackAndRedoReachAcrossCompressions(t *testing.T) {
	t.Parallel()
	e := compressionWorld(t, "compression:\n  threshold_tokens: 8000\n")
	s := e.NewSession()
	talkAtLength(s, 1, 3)
	s.Prompt("Write it", scripted.Write("a.txt", "new\n"), scripted.Say("Written."))
	talkAtLength(s, 4, 30)
	if len(e.Model.Asides()) < 2 {
		t.Fatalf("want several compressions, got %d", len(e.Model.Asides()))
	}
	acptest.Equal(t, "summaries in a request", strings.Count(e.LastRequest().Body, compressionSummary), 1)

	s.Prompt("/rollback 28").WantText("Write it")
	e.WantNoFile("a.txt")
	s.Prompt("/redo")
	e.WantFile("a.txt", "new\n")
	s.Prompt("/rollback 28")
	s.Prompt("Instead", scripted.Say("Right."))
	acptest.Equal(t, "prompts", strings.Join(e.LastRequest().Texts("user")[:3], " "), "question-1. question-2. question-3.")
	acptest.Equal(t, "history", sentRoles(e), "user assistant user assistant user assistant user")
}

func TestCompressionWithinATurnKeepsItsRequestAndCheckpoint(t *testing.T) {
	t.Parallel()
	e := compressionWorld(t, "compression:\n  threshold_tokens: 7000\n")
	s := e.NewSession()
	talkAtLength(s, 1, 2)
	s.SetMode("accept_edits")
	var steps []scripted.Step
	for n := range 24 {
		steps = append(steps, scripted.Write(fmt.Sprintf("out/%d.txt", n), strings.Repeat("ipsum\n", 400)))
	}
	s.Prompt("Write them all in lower case", append(steps, scripted.Say("Done."))...).WantText("summarised", "Done.")
	acptest.Equal(t, "copies of the request", strings.Count(e.LastRequest().Body, "Write them all in lower case"), 1)
	acptest.Lacks(t, e.LastRequest().Body, "out/3.txt")

	e = e.Restart()
	s = e.Load(s.ID)
	acptest.Equal(t, "replayed calls", len(s.Replay.Calls()), 24)
	s.Prompt("/rollback 1")
	e.WantNoFile("out")
	s.Prompt("Again", scripted.Say("Fine."))
	acptest.Equal(t, "history", sentRoles(e), "user assistant user assistant user")
}

func TestPS11_TooLongHistoryIsShrunkOnce(t *testing.T) {
	t.Parallel()
	e := compressionWorld(t, "", acptest.Files{"big.txt": strings.Repeat(strings.Repeat("x", 150)+"\n", 400)})
	s := e.NewSession()
	talkAtLength(s, 1, 8)
	s.Prompt("Read it", scripted.Read("big.txt"), compressionTooLong(), scripted.Say("Read.")).WantText("Read.").WantStatuses("completed")
	requests := e.Model.Requests()
	if refused, retried := len(requests[len(requests)-2].Body), len(e.LastRequest().Body); retried > refused*2/3 {
		t.Errorf("the request went from %d bytes only to %d", refused, retried)
	}
	talkAtLength(s, 9, 16)
	s.Start("More", compressionTooLong(), compressionTooLong()).WantError("context length")
}

func TestFailedSummaryChangesNothing(t *testing.T) {
	t.Parallel()
	e := compressionWorld(t, "")
	s := e.NewSession()
	s.Prompt("/compress").WantText("too short")
	talkAtLength(s, 1, 8)
	e.Model.ScriptAside(scripted.Fail(400, "no such model"))
	s.Prompt("/compact").WantText("unchanged", "no such model")
	s.Prompt("Go on", scripted.Say("Fine."))
	acptest.Equal(t, "prompts", len(e.LastRequest().Texts("user")), 9)
}
