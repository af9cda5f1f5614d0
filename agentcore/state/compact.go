package state

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"hermes-acp/agentcore/llm"
)

// ErrMoved means that another program wrote to the session meanwhile.
var ErrMoved = errors.New("another program wrote to this session meanwhile")

// Compact replaces the history that ends at known by a shorter one, and keeps
// the old one for the transcript and for Rewind. The new one must be copies of
// the first messages, a summary, and copies of one or more last messages. Only
// a tool result's text may differ in a copy.
func (db *DB) Compact(ctx context.Context, id string, known Head, shorter []*llm.Message) (head Head, err error) {
	err = db.change(ctx, id, func(tx txn, c chain) (err error) {
		tip := c.tip().ID
		if head, err = tx.head(tip); err != nil {
			return err
		} else if head != known {
			return ErrMoved
		}
		if tx.messages.has("compacted") {
			err = tx.retireHistory(tip)
		} else {
			tip, err = tx.continueAfter(c)
		}
		if err == nil {
			head, err = db.appendTo(tx, tip, nil, shorter)
		}
		return err
	})
	return head, err
}

func (tx txn) retireHistory(id string) error {
	active := "session_id = ? AND " + tx.isActive()
	if tx.reindexesOnUpdate() {
		if err := tx.checkIndexedAlike(active, id); err != nil {
			return err
		}
	}
	if _, err := tx.Exec("UPDATE messages SET active = 0, compacted = 1 WHERE "+active, id); err != nil {
		return err
	}
	_, err := tx.Exec("UPDATE sessions SET message_count = 0, tool_call_count = 0 WHERE id = ?", id)
	return err
}

// continueAfter compresses as upstream did before 0.18, whose files have no flag for it.
func (tx txn) continueAfter(c chain) (string, error) {
	next, now := c.session(), seconds(time.Now())
	next.ID = uuid.NewString()
	if _, err := tx.Exec("UPDATE sessions SET ended_at = ?, end_reason = ? WHERE id = ?", now, endedByCompression, c.tip().ID); err != nil {
		return "", err
	}
	if _, err := tx.Exec("INSERT INTO sessions (id, source, parent_session_id, started_at) VALUES (?, ?, ?, ?)", next.ID, next.Source, c.tip().ID, now); err != nil {
		return "", err
	}
	return next.ID, tx.setModel(&record{Session: Session{ID: next.ID}}, next)
}
