package acptest

import (
	"slices"

	"github.com/coder/acp-go-sdk"

	"hermes-acp/internal/scripted"
)

// Session is an ACP session in one editor.
type Session struct {
	ID      acp.SessionId
	Options []acp.SessionConfigOption // as of the latest response that listed them
	Replay  Messages                  // what came before the response to load or resume

	editor *Editor
}

// NewSession opens a session on the project.
func (e *Editor) NewSession() *Session {
	e.t.Helper()
	return e.NewSessionIn(e.Dir)
}

// NewSessionIn opens a session on a folder, with any further roots.
func (e *Editor) NewSessionIn(dir string, roots ...string) *Session {
	e.t.Helper()
	request := acp.NewSessionRequest{Cwd: e.Path(dir), McpServers: []acp.McpServer{}}
	for _, root := range roots {
		request.AdditionalDirectories = append(request.AdditionalDirectories, e.Path(root))
	}
	return e.NewSessionWith(request)
}

// NewSessionWith opens the session that a request describes.
func (e *Editor) NewSessionWith(request acp.NewSessionRequest) *Session {
	e.t.Helper()
	response, err := e.Conn.NewSession(e.Context(), request)
	must(e.t, err)
	return &Session{ID: response.SessionId, Options: response.ConfigOptions, editor: e}
}

// Load opens a stored session on the project, with replay.
func (e *Editor) Load(id acp.SessionId) *Session {
	e.t.Helper()
	from := len(e.Messages())
	response, err := e.Conn.LoadSession(e.Context(), acp.LoadSessionRequest{SessionId: id, Cwd: e.Dir, McpServers: []acp.McpServer{}})
	must(e.t, err)
	return &Session{ID: id, Options: response.ConfigOptions, Replay: e.replay(id, from), editor: e}
}

// Resume opens a stored session on the project, without replay.
func (e *Editor) Resume(id acp.SessionId) *Session {
	e.t.Helper()
	from := len(e.Messages())
	response, err := e.Conn.ResumeSession(e.Context(), acp.ResumeSessionRequest{SessionId: id, Cwd: e.Dir})
	must(e.t, err)
	return &Session{ID: id, Options: response.ConfigOptions, Replay: e.replay(id, from), editor: e}
}

// replay returns the updates between a session's request, sent after from, and its response.
func (e *Editor) replay(id acp.SessionId, from int) Messages {
	request := e.Messages()[from:].Where(func(m Message) bool { return m.FromEditor && m.Session == id })[0]
	return e.exchange(request).Sent("session/update")
}

// exchange returns the messages of a request's session, from it to its response or to now.
func (e *Editor) exchange(request Message) Messages {
	messages := e.Messages()[request.Index:]
	if end := slices.IndexFunc(messages, responseTo(request.ID)); end >= 0 {
		messages = messages[:end+1]
	}
	return messages.Where(func(m Message) bool { return m.Session == request.Session })
}

// Sessions lists the first page of stored sessions.
func (e *Editor) Sessions() []acp.SessionInfo {
	e.t.Helper()
	response, err := e.Conn.ListSessions(e.Context(), acp.ListSessionsRequest{})
	must(e.t, err)
	return response.Sessions
}

// Messages returns the session's messages so far.
func (s *Session) Messages() Messages {
	return s.editor.Messages().Where(func(m Message) bool { return m.Session == s.ID })
}

// AwaitUpdate waits for the session's first update of a kind, past or future.
func (s *Session) AwaitUpdate(kind string) Message {
	s.editor.t.Helper()
	return s.editor.AwaitMessage(kind, func(m Message) bool { return m.Session == s.ID && m.Kind == kind })
}

// Prompt scripts the model with steps, sends text, and expects the turn to end with end_turn.
func (s *Session) Prompt(text string, steps ...scripted.Step) *Turn {
	s.editor.t.Helper()
	return s.Start(text, steps...).WantStop("end_turn")
}

// Start is like Prompt, but returns as soon as the prompt has been sent.
func (s *Session) Start(text string, steps ...scripted.Step) *Turn {
	s.editor.t.Helper()
	s.editor.Model.Script(steps...)
	return s.StartBlocks(acp.TextBlock(text))
}

// StartBlocks sends a prompt of any content, and returns as soon as it has been sent.
func (s *Session) StartBlocks(blocks ...acp.ContentBlock) *Turn {
	e := s.editor
	e.t.Helper()
	e.starting.Lock()
	defer e.starting.Unlock()
	from, ctx := len(e.Messages()), e.Context()
	// The turn reads its outcome from the wire, where it is in order with the updates.
	go func() { _, _ = e.Conn.Prompt(ctx, acp.PromptRequest{SessionId: s.ID, Prompt: blocks}) }()
	request := e.AwaitMessage("the prompt to be sent", func(m Message) bool {
		return m.Index >= from && m.FromEditor && m.Method == "session/prompt"
	})
	return &Turn{Request: request, editor: e}
}

// Cancel sends session/cancel.
func (s *Session) Cancel() {
	s.editor.t.Helper()
	must(s.editor.t, s.editor.Conn.Cancel(s.editor.Context(), acp.CancelNotification{SessionId: s.ID}))
}

// Close sends session/close.
func (s *Session) Close() {
	s.editor.t.Helper()
	_, err := s.editor.Conn.CloseSession(s.editor.Context(), acp.CloseSessionRequest{SessionId: s.ID})
	must(s.editor.t, err)
}

// SetMode picks a mode, such as "accept_edits".
func (s *Session) SetMode(mode string) {
	s.editor.t.Helper()
	s.SetOption("mode", mode)
}

// SetOption picks a value of a config option.
func (s *Session) SetOption(id, value string) {
	s.editor.t.Helper()
	response, err := s.editor.Conn.SetSessionConfigOption(s.editor.Context(), acp.SetSessionConfigOptionRequest{
		ValueId: &acp.SetSessionConfigOptionValueId{SessionId: s.ID, ConfigId: acp.SessionConfigId(id), Value: acp.SessionConfigValueId(value)},
	})
	must(s.editor.t, err)
	s.Options = response.ConfigOptions
}

// Option returns the current value of a config option, or "" if it is not listed.
func (s *Session) Option(id string) string {
	for _, option := range s.Options {
		if option.Select != nil && string(option.Select.Id) == id {
			return string(option.Select.CurrentValue)
		}
	}
	return ""
}
