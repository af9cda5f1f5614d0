package checkpoints

import (
	"context"
	"database/sql"
	"encoding/json"

	"hermes-acp/internal/sqlitedb"
)

// Note is something that the model has yet to be told.
type Note struct {
	ID   int64
	Text string
}

// AddNote keeps a note until DropNotes.
func (s *Store) AddNote(session, text string) error {
	return s.exec(`INSERT INTO notes (session, text) VALUES (?, ?)`, session, text)
}

// Notes returns a session's notes, oldest first.
func (s *Store) Notes(session string) ([]Note, error) {
	return queryAll(context.Background(), s.db, func(rows *sql.Rows, n *Note) error { return rows.Scan(&n.ID, &n.Text) },
		`SELECT id, text FROM notes WHERE session = ? ORDER BY id`, session)
}

// DropNotes forgets a session's notes up to and including throughID.
func (s *Store) DropNotes(session string, throughID int64) error {
	return s.exec(`DELETE FROM notes WHERE session = ? AND id <= ?`, session, throughID)
}

// SetDetached says whether the turns of these checkpoints have left the conversation.
func (s *Store) SetDetached(ids []string, detached bool) error {
	return s.exec(`UPDATE turns SET detached = ? WHERE id IN (SELECT value FROM json_each(?))`, detached, jsonList(ids))
}

// DeleteSession deletes a session's checkpoints, restores and notes.
func (s *Store) DeleteSession(session string) error {
	ctx := context.Background()
	// Review must take in the steps before they go.
	if err := s.CatchUp(ctx); err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		if _, err := tx.Exec(`DELETE FROM pending WHERE parked_by IN (SELECT id FROM restores WHERE session = ?)`, session); err != nil {
			return err
		}
		for _, table := range []string{"commands", "pruned", "turns", "restores", "notes"} {
			if _, err := tx.Exec(`DELETE FROM `+table+` WHERE session = ?`, session); err != nil {
				return err
			}
		}
		return nil
	})
}

// jsonList passes a list of any length as one SQL parameter.
func jsonList(ids []string) string {
	list, _ := json.Marshal(ids) // strings always encode
	return string(list)
}
