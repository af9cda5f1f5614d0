package state

import (
	"context"
	"fmt"
	"slices"

	"hermes-acp/agentcore/llm"
)

// Rewind undoes the turn at position and all later ones, and returns their
// messages. History is then what it was just before that turn, so later
// compactions are undone too. Position 0 clears the context.
func (db *DB) Rewind(ctx context.Context, id string, position int) (removed []*llm.Message, err error) {
	err = db.change(ctx, id, func(tx txn, c chain) error {
		if !tx.messages.has("active") {
			return fmt.Errorf("%s is from a Hermes Agent before 0.16 and cannot mark turns as undone. Update Hermes Agent and start it once", db.path)
		}
		t, err := db.timeline(tx, c)
		if err != nil {
			return err
		}
		undone, err := fromTurn(t.originals(), position)
		if removed = messagesOf(undone); len(undone) == 0 {
			return err
		}
		return db.rewindTo(tx, c.tip().ID, t, undone[0])
	})
	if err != nil {
		return nil, err
	}
	return removed, nil
}

// fromTurn returns the rows from a turn on. There are none from the turn after the last.
func fromTurn(rows []*row, position int) ([]*row, error) {
	if position == 0 {
		return rows, nil
	}
	turns := 0
	for i, r := range rows {
		if r.Role == llm.User {
			if turns == position {
				return rows[i:], nil
			}
			turns++
		}
	}
	if position != turns {
		return nil, fmt.Errorf("cannot go back to turn %d: the session has %d", position+1, turns)
	}
	return nil, nil
}

func (db *DB) rewindTo(tx txn, tip string, t timeline, first *row) error {
	index := slices.IndexFunc(t, func(c modelContext) bool { return slices.Contains(c.rows, first) })
	rows := t[index].rows
	cut := slices.Index(rows, first)
	kept, undone := rows[:cut], slices.Clone(rows[cut:])
	for _, later := range t[index+1:] {
		undone = append(undone, later.rows...)
	}
	var err error
	switch {
	case first.sessionID != tip:
		// Upstream reads only the last session of a chain, so the context moves there.
		undone = append(undone, kept...)
		_, err = db.appendTo(tx, tip, nil, messagesOf(kept))
	case !first.active:
		err = tx.setActive(kept, true)
	}
	if err == nil {
		err = tx.setActive(undone, false)
	}
	if err == nil && tx.sessions.has("rewind_count") {
		_, err = tx.Exec("UPDATE sessions SET rewind_count = COALESCE(rewind_count, 0) + 1 WHERE id = ?", tip)
	}
	return err
}

// setActive puts rows in the history, or out of both it and the transcript.
func (tx txn) setActive(rows []*row, active bool) error {
	set := "active = ?"
	if tx.messages.has("compacted") {
		set += ", compacted = 0"
	}
	for _, r := range rows {
		if tx.reindexesOnUpdate() {
			if err := tx.checkIndexedAlike("id = ?", r.id); err != nil {
				return err
			}
		}
		if _, err := tx.Exec("UPDATE messages SET "+set+" WHERE id = ?", active, r.id); err != nil {
			return err
		}
	}
	return nil
}
