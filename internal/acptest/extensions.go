package acptest

import (
	"encoding/json"
	"maps"

	"github.com/coder/acp-go-sdk"
)

// Extended makes the editor ask for the notifications of docs/extensions.md.
func Extended() Option {
	return Capabilities(func(c *acp.ClientCapabilities) { c.Meta = acp.Meta{"hermes": json.RawMessage(`{"version":1}`)} })
}

// Extension calls a method on the session, expects no error, and fills result unless it is nil.
func (s *Session) Extension(method string, params map[string]any, result any) {
	t := s.editor.t
	t.Helper()
	all := map[string]any{"sessionId": s.ID}
	maps.Copy(all, params)
	response := s.editor.Call(method, all)
	if response.Error != nil {
		t.Fatalf("%s: %s", method, response.Error.Message)
	}
	if result != nil {
		must(t, json.Unmarshal(response.Result, result))
	}
}

// AwaitNotification waits for the server's first message with a method.
func (e *Editor) AwaitNotification(method string) Message {
	e.t.Helper()
	return e.AwaitMessage(method, func(m Message) bool { return !m.FromEditor && !m.Response && m.Method == method })
}

// ChooseWith answers with an option and the fields of _meta.hermes.
func (h *HeldApproval) ChooseWith(id string, extra map[string]any) {
	h.Respond(acp.RequestPermissionResponse{
		Outcome: acp.NewRequestPermissionOutcomeSelected(acp.PermissionOptionId(id)),
		Meta:    acp.Meta{"hermes": encode(extra)},
	})
}
