package checkpoints

import (
	"context"

	"hermes-acp/internal/sqlitedb"
)

// Saved reports that the user has just saved path, so that no running command is held to have
// made that change. The path is absolute, with links resolved. It writes nothing unless a command is running.
func (s *Store) Saved(path string) error {
	ctx := context.Background()
	var running bool
	if err := queryRow(ctx, s.db, []any{&running}, `SELECT EXISTS (SELECT 1 FROM commands)`); err != nil || !running {
		return err
	}
	content, err := readContent(path, s.maxFileBytes)
	if err != nil {
		return err
	}
	batch := s.newBatch()
	defer batch.close()
	saved, err := batch.keep(ctx, content)
	if err != nil {
		return err
	}
	return batch.commit(ctx, func(tx *sqlitedb.Tx) error {
		_, err := tx.Exec(`INSERT INTO saves (path, kind, mode, hash, last_step)
			VALUES (?, ?, ?, ?, (SELECT coalesce(max(id), 0) FROM steps))`, path, saved.kind, unixMode(saved.mode), saved.hash)
		return err
	})
}
