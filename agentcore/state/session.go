package state

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"hermes-acp/agentcore/llm"
	"hermes-acp/internal/sqlitedb"
)

// Session describes a stored conversation.
type Session struct {
	// Source is where it began, such as "acp" or "cli". Cwd is empty for one from a chat platform.
	ID, Source, Title, Cwd string
	// Roots are the workspace's folders other than Cwd.
	Roots                             []string
	Model, Provider, BaseURL, APIMode string
	// Effort and Speed are the choices of /reasoning and /fast, if any were made.
	Effort, Speed    string
	Started, Updated time.Time
	// Messages is upstream's count, which includes undone ones.
	Messages int
	Usage    llm.Usage
}

// Create stores a new session with its first messages. Its Title is shortened and numbered as needed.
func (db *DB) Create(ctx context.Context, s Session, first ...*llm.Message) (head Head, err error) {
	err = db.write(ctx, func(tx txn) (err error) {
		if err = tx.create(s); err == nil {
			head, err = db.appendTo(tx, s.ID, nil, first)
		}
		return err
	})
	return head, err
}

func (tx txn) create(s Session) error {
	title, err := tx.freeTitle(s.Title)
	if err != nil {
		return err
	}
	inserted, err := tx.Exec("INSERT INTO sessions (id, source, title, started_at) VALUES (?, ?, ?, ?) ON CONFLICT (id) DO NOTHING",
		s.ID, cmp.Or(s.Source, "acp"), textOrNull(title), seconds(orNow(s.Started)))
	if err != nil {
		return err
	}
	if count, _ := inserted.RowsAffected(); count == 0 {
		return fmt.Errorf("session %q is already stored", s.ID)
	}
	return tx.setModel(&record{Session: Session{ID: s.ID}}, s)
}

func orNow(t time.Time) time.Time {
	if t.IsZero() {
		return time.Now()
	}
	return t
}

// view and change run fn on the chain that id belongs to.
func (db *DB) view(ctx context.Context, id string, fn func(txn, chain) error) error {
	return db.read(ctx, onChain(id, fn))
}

func (db *DB) change(ctx context.Context, id string, fn func(txn, chain) error) error {
	return db.write(ctx, onChain(id, fn))
}

func onChain(id string, fn func(txn, chain) error) func(txn) error {
	return func(tx txn) error {
		c, err := tx.chain(id)
		if err != nil {
			return err
		}
		return fn(tx, c)
	}
}

// Get returns a session, under the id that it was asked for by.
func (db *DB) Get(ctx context.Context, id string) (s Session, err error) {
	err = db.view(ctx, id, func(_ txn, c chain) error {
		s = c.session()
		s.ID = id
		return nil
	})
	return s, err
}

// Find returns the session with this id, or else this title (the newest of
// "Title", "Title #2" and so on), or else the only id that starts this way.
func (db *DB) Find(ctx context.Context, nameOrID string) (s Session, err error) {
	err = db.read(ctx, func(tx txn) error {
		id, err := tx.resolve(nameOrID)
		if err != nil {
			return err
		}
		c, err := tx.chain(id)
		if err == nil {
			s = c.session()
		}
		return err
	})
	return s, err
}

func (tx txn) resolve(name string) (string, error) {
	ids, err := sqlitedb.Column[string](tx.Tx, `SELECT id FROM sessions WHERE id = ?1 OR title = ?1 OR `+numberedTitle+`
		ORDER BY id = ?1 DESC, started_at DESC LIMIT 1`, name)
	if err == nil && len(ids) == 0 && name != "" {
		ids, err = sqlitedb.Column[string](tx.Tx, "SELECT id FROM sessions WHERE substr(id, 1, length(?1)) = ?1 LIMIT 2", name)
	}
	switch {
	case err != nil:
		return "", err
	case len(ids) == 0:
		return "", fmt.Errorf("%w: %q", ErrNotFound, name)
	case len(ids) > 1:
		return "", fmt.Errorf("several session ids start with %q: give more of the id", name)
	}
	return ids[0], nil
}

// Delete removes a session and its subagents' runs. Its branches stay.
func (db *DB) Delete(ctx context.Context, id string) error {
	var doomed chain
	err := db.change(ctx, id, func(tx txn, c chain) (err error) {
		if doomed, err = tx.withDependents(c); err != nil {
			return err
		}
		for _, r := range doomed {
			if err := tx.checkIndexedAlike("session_id = ?", r.ID); err != nil {
				return err
			}
			for _, statement := range []string{
				"UPDATE sessions SET parent_session_id = NULL WHERE parent_session_id = ?",
				"DELETE FROM messages WHERE session_id = ?",
				"DELETE FROM sessions WHERE id = ?",
			} {
				if _, err := tx.Exec(statement, r.ID); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return db.originals.remove(doomed)
}

// withDependents adds subagents' runs, and their continuations, to a chain.
func (tx txn) withDependents(c chain) (chain, error) {
	for i := 0; i < len(c); i++ {
		children, err := tx.children(c[i].ID)
		if err != nil {
			return nil, err
		}
		c = append(c, slices.DeleteFunc(children, func(r *record) bool { return !r.delegate || c.has(r.ID) })...)
	}
	return c, nil
}
