package state

import (
	"strings"
	"testing"

	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/llm"
	"hermes-acp/internal/sqlitedb"
)

// must unwraps a result that the test relies on.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func configIn(dir string) *config.Config {
	return must(config.Parse(config.Home{Dir: dir, Root: dir}, "", nil))
}

type fixture struct {
	*DB
	t   testing.TB
	dir string
}

func newFixture(t testing.TB) fixture { return openFixture(t, t.TempDir()) }

func openFixture(t testing.TB, dir string) fixture {
	db := must(Open(t.Context(), configIn(dir)))
	t.Cleanup(func() { _ = db.Close() })
	return fixture{db, t, dir}
}

// talk makes a message of each word: the user's if it starts with u, a summary if with S, else the assistant's.
func talk(words string) (messages []*llm.Message) {
	for word := range strings.FieldsSeq(words) {
		m := &llm.Message{Role: llm.Assistant, Text: word}
		switch word[0] {
		case 'u':
			m.Role = llm.User
		case 'S':
			m.Role, m.Text = llm.User, SummaryPrefix+word
		}
		messages = append(messages, m)
	}
	return messages
}

func words(messages []*llm.Message) string {
	var all []string
	for _, m := range messages {
		all = append(all, strings.TrimPrefix(m.Text, SummaryPrefix))
	}
	return strings.Join(all, " ")
}

func (f fixture) create(s Session, words string) { must(f.Create(f.t.Context(), s, talk(words)...)) }
func (f fixture) add(id, words string) {
	must(f.Append(f.t.Context(), id, f.head(id), nil, talk(words)...))
}
func (f fixture) head(id string) Head { return must(f.CurrentHead(f.t.Context(), id)) }

func (f fixture) history(id string) []*llm.Message {
	return must(f.Load(f.t.Context(), id)).History
}

func (f fixture) list(q Query) (ids, next string) {
	page, next, err := f.List(f.t.Context(), q)
	for _, s := range must(page, err) {
		ids += " " + s.ID
	}
	return strings.TrimSpace(ids), next
}

// sql plays another program that writes to the file.
func (f fixture) sql(script string, args ...any) {
	must(0, f.file.Write(f.t.Context(), func(tx *sqlitedb.Tx) error {
		_, err := tx.Exec(script, args...)
		return err
	}))
}

// compact and continueAs are upstream's two ways to shorten a context.
func (f fixture) compact(id, words string) {
	f.sql("UPDATE messages SET active = 0, compacted = 1 WHERE session_id = ? AND active", id)
	f.add(id, words)
}

func (f fixture) continueAs(parent string, child Session, words string) {
	f.create(child, words)
	f.sql("UPDATE sessions SET ended_at = 1, end_reason = 'compression' WHERE id = ?", parent)
	f.sql("UPDATE sessions SET parent_session_id = ? WHERE id = ?", parent, child.ID)
}

func (f fixture) expectQuery(query, want string) {
	f.t.Helper()
	var got []string
	must(0, f.file.Read(f.t.Context(), func(tx *sqlitedb.Tx) (err error) {
		got, err = sqlitedb.Column[string](tx, query)
		return err
	}))
	if strings.Join(got, ",") != want {
		f.t.Errorf("%s: got %q, want %q", query, got, want)
	}
}

// expect checks the session "s".
func (f fixture) expect(history, transcript string) {
	f.t.Helper()
	if got := words(f.history("s")); got != history {
		f.t.Errorf("history is %q, want %q", got, history)
	}
	if got := words(must(f.Transcript(f.t.Context(), "s"))); got != transcript {
		f.t.Errorf("transcript is %q, want %q", got, transcript)
	}
}
