package acptest

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"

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

// HandleExtensionMethod answers as an editor whose language server finds an error in every line that says BUG.
func (c client) HandleExtensionMethod(_ context.Context, method string, params json.RawMessage) (any, error) {
	if method == "_hermes/unsaved" {
		c.editor.buffers.mu.Lock()
		defer c.editor.buffers.mu.Unlock()
		return map[string]any{"paths": slices.Collect(maps.Keys(c.editor.buffers.texts))}, nil
	}
	var request struct{ Paths []string }
	err := json.Unmarshal(params, &request)
	var found []map[string]any
	for _, path := range request.Paths {
		text, _ := os.ReadFile(path) // A file that is yet to be made has no errors.
		for i, line := range strings.Split(string(text), "\n") {
			if strings.Contains(line, "BUG") {
				found = append(found, map[string]any{"path": path, "line": i + 1, "message": line})
			}
		}
	}
	return map[string]any{"diagnostics": found}, err
}

// Forms makes the editor answer each of the model's questions with its last choice.
func Forms() Option {
	return Capabilities(func(c *acp.ClientCapabilities) {
		c.Elicitation = &acp.ElicitationCapabilities{Form: &acp.ElicitationFormCapabilities{}}
	})
}

func (c client) CreateElicitation(_ context.Context, request acp.CreateElicitationRequest) (acp.CreateElicitationResponse, error) {
	var extra struct{ Choices []string }
	if err := request.Form.Meta.Get("hermes", &extra); err != nil {
		return acp.CreateElicitationResponse{}, err
	}
	answer := map[string]acp.ElicitationContentValue{"answer": acp.NewElicitationContentValueString(extra.Choices[len(extra.Choices)-1])}
	return acp.CreateElicitationResponse{Accept: &acp.CreateElicitationAccept{Action: "accept", Content: answer}}, nil
}
