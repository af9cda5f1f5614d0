package acptest

import (
	"encoding/json"
	"strings"

	"github.com/coder/acp-go-sdk"
)

// Turn is one prompt. While it runs, its methods report what has happened so far.
type Turn struct {
	Request Message
	editor  *Editor
}

// Messages returns the session's messages from the prompt to its response.
func (t *Turn) Messages() Messages { return t.editor.exchange(t.Request) }

// Text is what the agent said.
func (t *Turn) Text() string { return t.Messages().Text() }

// Calls returns the tool calls as the editor shows them.
func (t *Turn) Calls() []ToolCall { return t.Messages().Calls() }

// Call returns the tool call at an index, which must exist.
func (t *Turn) Call(index int) ToolCall {
	t.editor.t.Helper()
	calls := t.Calls()
	if index >= len(calls) {
		t.editor.t.Fatalf("there is no tool call %d: the turn has %d", index, len(calls))
	}
	return calls[index]
}

// Approvals returns the requests for permission.
func (t *Turn) Approvals() []Approval { return t.Messages().Approvals() }

// Done reports whether the prompt has been answered.
func (t *Turn) Done() bool { return len(t.Messages().Where(responseTo(t.Request.ID))) > 0 }

// Wait waits for the response, whatever it is.
func (t *Turn) Wait() Message {
	t.editor.t.Helper()
	return t.editor.AwaitMessage("the turn to end", responseTo(t.Request.ID))
}

// WantStop waits for the turn to end, and expects a stop reason such as "cancelled".
func (t *Turn) WantStop(reason acp.StopReason) *Turn {
	t.editor.t.Helper()
	message := t.Wait()
	var response acp.PromptResponse
	if json.Unmarshal(message.Result, &response) != nil || response.StopReason != reason {
		t.editor.t.Fatalf("the turn should stop with %s, but ended with %s", reason, message.Line)
	}
	return t
}

// WantError waits for the turn to end, and expects an error whose message holds every part.
func (t *Turn) WantError(parts ...string) *acp.RequestError {
	t.editor.t.Helper()
	message := t.Wait()
	if message.Error == nil {
		t.editor.t.Fatalf("the turn should fail, but ended with %s", message.Line)
	}
	Contains(t.editor.t, message.Error.Message, parts...)
	return message.Error
}

// WantText checks that the agent's text holds every part.
func (t *Turn) WantText(parts ...string) *Turn {
	t.editor.t.Helper()
	Contains(t.editor.t, t.Text(), parts...)
	return t
}

// WantStatuses checks the status of each tool call, such as "completed" or "failed".
func (t *Turn) WantStatuses(want ...string) *Turn {
	t.editor.t.Helper()
	var got []string
	for _, call := range t.Calls() {
		got = append(got, call.Status)
	}
	Equal(t.editor.t, "the statuses of the tool calls", got, want)
	return t
}

// WantApprovals checks how many times the user was asked.
func (t *Turn) WantApprovals(count int) *Turn {
	t.editor.t.Helper()
	Equal(t.editor.t, "the number of approvals", len(t.Approvals()), count)
	return t
}

// Await waits for a condition, and fails at once if the turn ends without it.
func (t *Turn) Await(what string, condition func() bool) {
	t.editor.t.Helper()
	var met bool
	Await(t.editor.t, what, func() bool {
		over := t.Done() || Closed(t.editor.wire.ended)
		met = condition()
		return met || over
	})
	if !met {
		t.editor.t.Fatalf("the turn ended before %s", what)
	}
}

// AwaitText waits until the agent has said something.
func (t *Turn) AwaitText(part string) {
	t.editor.t.Helper()
	t.Await("the text "+part, func() bool { return strings.Contains(t.Text(), part) })
}

// AwaitApproval waits for the next approval that was answered with Hold.
func (t *Turn) AwaitApproval() *HeldApproval {
	t.editor.t.Helper()
	var held *HeldApproval
	t.Await("an approval", func() bool {
		held = t.editor.approvals.take(t.Request.Session)
		return held != nil
	})
	return held
}
