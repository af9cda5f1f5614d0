package e2e

import (
	"strings"
	"testing"

	"github.com/coder/acp-go-sdk"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

func TestThoughtAndTextShowWhileTheModelIsStillWriting(t *testing.T) {
	t.Parallel()
	rest := make(chan struct{})
	turn := acptest.Start(t).NewSession().Start("Hello",
		scripted.Step{Thought: []string{"Hmm."}, Text: []string{"First, ", "second."}, Pause: rest, PauseAfter: 2})
	turn.AwaitText("First, ")
	close(rest)
	acptest.Equal(t, "the text", turn.WantStop("end_turn").Text(), "First, second.")
	acptest.Equal(t, "the thoughts", turn.Messages().Thoughts(), "Hmm.")
}

func TestADiffGrowsWhileTheModelIsStillWriting(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	content := "first line\n" + strings.Repeat("more\n", 40) + "last line\n"
	rest := make(chan struct{})
	write := scripted.ToolCall{Name: "write_file", Args: struct {
		Path    string `json:"path"`
		Content string `json:"content"`
	}{"a.txt", content}, Fragment: 20}
	turn := e.NewSession().Start("Write it", scripted.Step{Calls: []scripted.ToolCall{write}, Pause: rest, PauseAfter: 6}, scripted.Say("Done."))

	turn.Await("the start of the diff", func() bool {
		calls := turn.Calls()
		return len(calls) == 1 && len(calls[0].Diffs) == 1 && strings.HasPrefix(calls[0].Diffs[0].New, "first line\n")
	})
	e.WantNoFile("a.txt")
	close(rest)
	acptest.Equal(t, "the diff", turn.WantStop("end_turn").Call(0).Diffs[0].New, content)
}

func TestTodoBecomesThePlan(t *testing.T) {
	t.Parallel()
	item := func(id, content, status string) map[string]any {
		return map[string]any{"id": id, "content": content, "status": status}
	}
	turn := acptest.Start(t).NewSession().Prompt("Plan it",
		scripted.Call("todo", map[string]any{"todos": []any{item("1", "Read", "in_progress"), item("2", "Fix", "pending")}}),
		scripted.Call("todo", map[string]any{"merge": true, "todos": []any{item("1", "Read", "completed")}}),
		scripted.Say("Halfway.")).WantApprovals(0)

	var plans []string
	for _, m := range turn.Messages().Updates("plan") {
		var entries []string
		for _, entry := range m.Update.Plan.Entries {
			entries = append(entries, entry.Content+" "+string(entry.Status))
		}
		plans = append(plans, strings.Join(entries, ", "))
	}
	acptest.Equal(t, "the plans", plans, []string{"Read in_progress, Fix pending", "Read completed, Fix pending"})
}

func TestPromptsSentDuringATurnRunInOrderAfterIt(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	s := e.NewSession()
	release := make(chan struct{})
	turns := []*acptest.Turn{
		s.Start("First", scripted.Step{Text: []string{"One."}, Wait: release}),
		s.Start("Second", scripted.Say("Two.")),
		s.Start("Third", scripted.Say("Three.")),
	}
	e.AwaitRequest(1)
	close(release)

	for _, turn := range turns {
		turn.WantStop("end_turn")
	}
	acptest.Equal(t, "the first turn's text", turns[0].Text(), "One.")
	acptest.Equal(t, "the prompts", e.LastRequest().Texts("user"), []string{"First", "Second", "Third"})
	acptest.Equal(t, "the answers", e.LastRequest().Texts("assistant"), []string{"One.", "Two."})
}

func TestMaxTurnsStopsATurnThatCanBeContinued(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Files{"a.txt": "a\n"}, acptest.Config("agent:\n  max_turns: 3"))
	e.Model.Otherwise(scripted.Read("a.txt"))
	s := e.NewSession()
	s.Start("Go").WantStop(acp.StopReasonMaxTurnRequests).WantText("3 model calls").WantStatuses("completed", "completed", "completed")
	acptest.Equal(t, "requests to the model", len(e.Model.Requests()), 3)
	s.Prompt("Continue", scripted.Say("Done."))
	acptest.Equal(t, "results in the history", len(e.LastRequest().Results()), 3)
}

func TestAModelThatRepeatsAFailingCallIsWarnedThenStopped(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	e.Model.Otherwise(scripted.Read("missing.txt"))
	s := e.NewSession()
	s.Start("Go").WantStop(acp.StopReasonMaxTurnRequests).WantText("repeating")
	acptest.Equal(t, "requests to the model", len(e.Model.Requests()), 5)
	acptest.Contains(t, e.LastResult().Field("warning"), "Do not repeat")
	s.Prompt("Try once more", scripted.Read("missing.txt"), scripted.Say("It is not there."))
}

func TestAnUnknownToolIsAnErrorThatNamesTheRealOnes(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	e.NewSession().Prompt("Go", scripted.Call("open_file", nil), scripted.Say("Sorry.")).WantStatuses("failed")
	acptest.Contains(t, e.LastResult().Field("error"), "open_file", "read_file")
}
