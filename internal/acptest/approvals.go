package acptest

import (
	"errors"
	"slices"
	"sync"

	"github.com/coder/acp-go-sdk"
)

// Answers to an approval: the server's option ids, and Hold.
const (
	AllowOnce    = "allow_once"
	AllowSession = "allow_session"
	AllowAlways  = "allow_always"
	Deny         = "deny"
	// Hold leaves the approval open for the test, which gets it from Turn.AwaitApproval.
	Hold = "(hold)"
)

// approvals is the user at the approval prompt.
type approvals struct {
	mu    sync.Mutex
	next  []string
	usual string
	held  []*HeldApproval
}

// Answer queues the answers to the coming approvals. An id is sent even if it was not offered.
func (e *Editor) Answer(ids ...string) {
	e.approvals.mu.Lock()
	defer e.approvals.mu.Unlock()
	e.approvals.next = append(e.approvals.next, ids...)
}

// AnswerAll sets the answer given when none is queued, at first AllowOnce.
func (e *Editor) AnswerAll(id string) {
	e.approvals.mu.Lock()
	defer e.approvals.mu.Unlock()
	e.approvals.usual = id
}

// Approval is a request for permission.
type Approval struct {
	Call    ToolCall // only what the request itself carries
	Options []acp.PermissionOption
}

// Option returns the label of an option, or "" if it is not offered.
func (a Approval) Option(id string) string {
	for _, option := range a.Options {
		if string(option.OptionId) == id {
			return option.Name
		}
	}
	return ""
}

func newApproval(request acp.RequestPermissionRequest) Approval {
	approval := Approval{Options: request.Options}
	approval.Call.merge(encode(request.ToolCall))
	return approval
}

// HeldApproval is an approval that waits for the test to answer it, once.
type HeldApproval struct {
	Approval
	session acp.SessionId
	answer  chan answer
}

type answer struct {
	response acp.RequestPermissionResponse
	err      error
}

// Choose picks an option.
func (h *HeldApproval) Choose(id string) {
	selected := &acp.RequestPermissionOutcomeSelected{OptionId: acp.PermissionOptionId(id), Outcome: "selected"}
	h.Respond(acp.RequestPermissionResponse{Outcome: acp.RequestPermissionOutcome{Selected: selected}})
}

// Dismiss answers with the outcome "cancelled".
func (h *HeldApproval) Dismiss() {
	cancelled := &acp.RequestPermissionOutcomeCancelled{Outcome: "cancelled"}
	h.Respond(acp.RequestPermissionResponse{Outcome: acp.RequestPermissionOutcome{Cancelled: cancelled}})
}

// Respond sends any response.
func (h *HeldApproval) Respond(response acp.RequestPermissionResponse) {
	h.answer <- answer{response: response}
}

// Fail answers with a JSON-RPC error.
func (h *HeldApproval) Fail(message string) {
	h.answer <- answer{err: acp.NewRequestError(codeInternalError, message, nil)}
}

const codeInternalError = -32603

func (a *approvals) ask(request acp.RequestPermissionRequest, serverGone <-chan struct{}) (acp.RequestPermissionResponse, error) {
	open := &HeldApproval{newApproval(request), request.SessionId, make(chan answer, 1)}
	a.decide(open)
	select {
	case given := <-open.answer:
		return given.response, given.err
	case <-serverGone:
		return acp.RequestPermissionResponse{}, errors.New("the server has gone")
	}
}

func (a *approvals) decide(open *HeldApproval) {
	a.mu.Lock()
	defer a.mu.Unlock()
	id := a.usual
	if len(a.next) > 0 {
		id, a.next = a.next[0], a.next[1:]
	}
	if id == Hold {
		a.held = append(a.held, open)
	} else {
		open.Choose(id)
	}
}

// take removes and returns a session's oldest held approval, or nil.
func (a *approvals) take(session acp.SessionId) *HeldApproval {
	a.mu.Lock()
	defer a.mu.Unlock()
	for i, open := range a.held {
		if open.session == session {
			a.held = slices.Delete(a.held, i, i+1)
			return open
		}
	}
	return nil
}
