package acptest

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/coder/acp-go-sdk"
)

// Message is one line that crossed the connection.
type Message struct {
	Index      int // its place among all the connection's messages
	Line       string
	FromEditor bool
	Response   bool
	ID         json.RawMessage
	Method     string        // for a response, that of its request
	Session    acp.SessionId // likewise
	Params     json.RawMessage
	Result     json.RawMessage
	Error      *acp.RequestError
	Kind       string // of a session update, such as "tool_call"
	Update     acp.SessionUpdate
}

// Messages is a stretch of the connection, in wire order.
type Messages []Message

// Where keeps the messages that match.
func (ms Messages) Where(match func(Message) bool) Messages {
	var kept Messages
	for _, m := range ms {
		if match(m) {
			kept = append(kept, m)
		}
	}
	return kept
}

// Sent keeps the requests and notifications whose method starts with prefix, such as "fs/".
func (ms Messages) Sent(prefix string) Messages {
	return ms.Where(func(m Message) bool { return !m.Response && strings.HasPrefix(m.Method, prefix) })
}

// Updates keeps the session updates of one kind.
func (ms Messages) Updates(kind string) Messages {
	return ms.Where(func(m Message) bool { return m.Kind == kind })
}

// Output is every byte that the server wrote.
func (ms Messages) Output() string {
	var output strings.Builder
	for _, m := range ms {
		if !m.FromEditor {
			output.WriteString(m.Line)
		}
	}
	return output.String()
}

// Text is what the agent said.
func (ms Messages) Text() string { return ms.chunks("agent_message_chunk") }

// Thoughts is what the agent thought.
func (ms Messages) Thoughts() string { return ms.chunks("agent_thought_chunk") }

// UserText is what was replayed of the user's messages.
func (ms Messages) UserText() string { return ms.chunks("user_message_chunk") }

func (ms Messages) chunks(kind string) string {
	var text strings.Builder
	for _, m := range ms.Updates(kind) {
		var params struct {
			Update struct{ Content struct{ Text string } }
		}
		_ = json.Unmarshal(m.Params, &params) // the wire has reported any that are malformed
		text.WriteString(params.Update.Content.Text)
	}
	return text.String()
}

// Approvals returns the requests for permission.
func (ms Messages) Approvals() []Approval {
	var approvals []Approval
	for _, m := range ms.Sent("session/request_permission") {
		var request acp.RequestPermissionRequest
		_ = json.Unmarshal(m.Params, &request) // the wire has reported any that are malformed
		approvals = append(approvals, newApproval(request))
	}
	return approvals
}

// tail renders the last messages for the log of a failed test.
func (ms Messages) tail() string {
	var text strings.Builder
	for _, m := range ms[max(0, len(ms)-25):] {
		sender := "server"
		if m.FromEditor {
			sender = "editor"
		}
		fmt.Fprintf(&text, "%s: %.400s\n", sender, strings.TrimSpace(strings.Replace(m.Line, `"jsonrpc":"2.0",`, "", 1)))
	}
	return text.String()
}
