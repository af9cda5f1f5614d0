package state

import "errors"

var errIndexedDifferently = errors.New("this session has an image that an older SQLite indexed, and changing it here would damage " +
	"the search index. Use Hermes Agent for this (/undo, or `hermes sessions delete`)")

// detachCJKIndex is what upstream does when it cannot load that index's
// tokenizer, without which no message can be written. It rebuilds a stale index later.
func (tx txn) detachCJKIndex() error {
	if !tx.search.has("messages_fts_cjk_insert") {
		return nil
	}
	_, err := tx.Exec(`
		INSERT INTO state_meta (key, value) VALUES ('fts_cjk_stale', '1') ON CONFLICT (key) DO UPDATE SET value = '1';
		DROP TRIGGER messages_fts_cjk_insert;
		DROP TRIGGER IF EXISTS messages_fts_cjk_delete;
		DROP TRIGGER IF EXISTS messages_fts_cjk_update;`)
	return err
}

// reindexesOnUpdate reports the inline layout, whose triggers fire even for a flag.
func (tx txn) reindexesOnUpdate() bool { return tx.search.has("messages_fts_trigram_content") }

// checkIndexedAlike refuses messages that cannot safely leave the trigram index.
// An older SQLite finds no words in content that starts with a NUL. Ours does, and
// would take out of the index what was never put in.
func (tx txn) checkIndexedAlike(where string, arg any) error {
	if !tx.search.has("messages_fts_trigram_docsize") {
		return nil
	}
	var differs bool
	err := tx.QueryRow(`SELECT EXISTS (SELECT 1 FROM messages JOIN messages_fts_trigram_docsize USING (id)
		WHERE `+where+` AND substr(sz, 1, 1) = x'00' AND substr(CAST(content AS BLOB), 1, 1) = x'00')`, arg).Scan(&differs)
	if differs {
		return errIndexedDifferently
	}
	return err
}
