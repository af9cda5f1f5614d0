package state

import "context"

// MarkDelegated records a session as a subagent's run, which is hidden from lists
// and deleted with its parent. It gives up its title, since titles are unique.
func (db *DB) MarkDelegated(ctx context.Context, id, parent string) error {
	return db.write(ctx, func(tx txn) error {
		_, err := tx.Exec(`UPDATE sessions SET title = NULL, parent_session_id = (SELECT id FROM sessions WHERE id = ?2),
			model_config = json_set(coalesce(model_config, '{}'), '$._delegate_from', ?2) WHERE id = ?1`, id, parent)
		return err
	})
}
