package state

import (
	"context"
	"time"
)

// Fork copies a session to the ID, Source and folders of as, with its title
// numbered. Like upstream's, the copy names no parent.
func (db *DB) Fork(ctx context.Context, id string, as Session) error {
	return db.change(ctx, id, func(tx txn, c chain) error {
		s := c.session()
		s.ID, s.Source, s.Cwd, s.Roots, s.Started = as.ID, as.Source, as.Cwd, as.Roots, time.Now()
		return db.copyAs(tx, c, s)
	})
}

func (db *DB) copyAs(tx txn, c chain, s Session) error {
	t, err := db.timeline(tx, c)
	if err != nil {
		return err
	}
	if err := tx.create(s); err != nil {
		return err
	}
	history, compacted := t.split(c.tip().ID)
	if tx.messages.has("compacted") {
		if _, err := db.appendTo(tx, s.ID, nil, compacted); err != nil {
			return err
		}
		if err := tx.retireHistory(s.ID); err != nil {
			return err
		}
	}
	_, err = db.appendTo(tx, s.ID, nil, history)
	return err
}
