package agentcore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/state"
	"hermes-acp/internal/durable"
	"hermes-acp/internal/markdown"
)

func init() {
	declareCommand(command{name: "title", hint: "[NAME]", description: "Show or set this session's title", run: titleCommand})
	declareCommand(command{name: "resume", hint: "[NAME]", description: "Find an earlier session, and say how to continue it", run: resumeCommand})
	declareCommand(command{name: "history", description: "Show the turns that count in this conversation", run: historyCommand})
	declareCommand(command{name: "save", description: "Save the conversation as a Markdown file", run: saveCommand})
}

func titleCommand(ctx context.Context, s *Session, call *commandCall) error {
	if call.args != "" {
		title, err := s.agent.SetTitle(ctx, s.id, unquote(call.args))
		if err == nil {
			s.say("This session is now called **%s**.", markdown.Escape(cmp.Or(title, "nothing")))
		}
		return err
	}
	row, err := s.storedRow(ctx)
	if err == nil {
		s.say("%s\n\n`/title NAME` renames it.", describeStoredSession(row))
	}
	return err
}

func (s *Session) storedRow(ctx context.Context) (state.Session, error) {
	db, err := s.history.database(ctx)
	if err != nil || !s.history.stored.Load() {
		return state.Session{ID: s.id, Updated: time.Now()}, err
	}
	return db.Get(ctx, s.id)
}

func describeStoredSession(row state.Session) string {
	return fmt.Sprintf("**%s** · %s · %s", markdown.Escape(cmp.Or(row.Title, "Untitled")), clock(row.Updated), markdown.Code(row.ID))
}

// resumeCommand only points the way, since an editor's thread is tied to one session.
func resumeCommand(ctx context.Context, s *Session, call *commandCall) error {
	rows, err := s.resumable(ctx, unquote(call.args))
	if err != nil {
		return err
	}
	var lines []string
	for _, row := range rows {
		if row.ID != s.id {
			lines = append(lines, "- "+describeStoredSession(row))
		}
	}
	if len(lines) == 0 {
		return errors.New("No other session was found. /resume WORDS searches every folder's titles and messages.")
	}
	s.say("%s\n\nOpen one from your editor's session history, or in a terminal with `hermes-acp chat --resume ID`.", strings.Join(lines, "\n"))
	return nil
}

func (s *Session) resumable(ctx context.Context, name string) (rows []state.Session, err error) {
	const listed = 10
	db, err := s.agent.state.get(ctx)
	if err != nil {
		return nil, err
	}
	if name == "" {
		rows, _, err = db.List(ctx, state.Query{Cwd: s.Dir(), Limit: listed})
		return rows, err
	}
	if row, err := db.Find(ctx, name); err == nil {
		return []state.Session{row}, nil
	}
	hits, err := db.Search(ctx, state.SearchQuery{Text: name, Limit: listed})
	for _, hit := range hits {
		rows = append(rows, hit.Session)
	}
	return rows, err
}

func (s *Session) transcriptToShow(ctx context.Context) ([]*llm.Message, error) {
	transcript, err := s.history.transcript(ctx)
	if err != nil && ctx.Err() == nil {
		transcript, err = s.history.messages, nil // With state.db failing, /save is the way to keep them.
	}
	if err == nil && len(transcript) == 0 {
		err = errors.New("The conversation is empty.")
	}
	return transcript, err
}

func historyCommand(ctx context.Context, s *Session, _ *commandCall) error {
	transcript, err := s.transcriptToShow(ctx)
	if err != nil {
		return err
	}
	type exchange struct {
		prompt, answer string
		calls          int
	}
	var turns []exchange
	for _, m := range transcript {
		if m.Role == llm.User {
			turns = append(turns, exchange{prompt: headline(m.Text)})
		} else if m.Role == llm.Assistant && len(turns) > 0 {
			last := &turns[len(turns)-1]
			last.answer, last.calls = cmp.Or(headline(m.Text), last.answer), last.calls+len(m.ToolCalls)
		}
	}
	if older := len(turns) - maxListedTurns; older > 0 {
		s.say("After %s, which `/save` has too:\n\n", count(older, "older turn"))
		turns = turns[older:]
	}
	for _, t := range turns {
		s.say("- **You:** %s\n  - **Hermes:** %s", markdown.Escape(t.prompt), markdown.Escape(cmp.Or(t.answer, "no answer")))
		if t.calls > 0 {
			s.say(" (%s)", count(t.calls, "tool call"))
		}
		s.say("\n")
	}
	return nil
}

func saveCommand(ctx context.Context, s *Session, call *commandCall) error {
	if call.args != "" {
		return errors.New("/save takes no argument: it writes to the Hermes home, and says where.")
	}
	transcript, err := s.transcriptToShow(ctx)
	if err != nil {
		return err
	}
	dir := filepath.Join(s.agent.home.Private(), "saved")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	path := filepath.Join(dir, time.Now().Format("2006-01-02_150405.000")+".md")
	if err := durable.WriteFile(path, transcriptMarkdown(transcript), 0o600); err != nil {
		return err
	}
	s.say("Saved %s to %s.", count(len(transcript), "message"), markdown.Code(path))
	return nil
}

func transcriptMarkdown(transcript []*llm.Message) (text []byte) {
	for _, m := range transcript {
		switch {
		case m.Role == llm.User:
			text = fmt.Appendf(text, "## You, %s\n\n%s%s\n\n", m.Time.Format(time.DateTime), m.Text, strings.Repeat("\n\n(image)", len(m.Images)))
		case m.Role == llm.Tool:
			text = fmt.Appendf(text, "Result of %s:\n\n%s\n\n", markdown.Code(m.ToolName), markdown.Fence("json", m.Text))
		case m.Text != "":
			text = fmt.Appendf(text, "## Hermes\n\n%s\n\n", m.Text)
		}
		for _, call := range m.ToolCalls {
			text = fmt.Appendf(text, "Call to %s:\n\n%s\n\n", markdown.Code(call.Name), markdown.Fence("json", call.Arguments))
		}
	}
	return text
}
