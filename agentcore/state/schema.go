package state

import (
	"database/sql"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"hermes-acp/internal/sqlitedb"
)

//go:embed schema.sql
var tablesSQL string

// searchTriggers keeps one search index up to date.
const searchTriggers = `
CREATE TRIGGER %[1]s_insert AFTER INSERT ON messages BEGIN %[2]s END;
CREATE TRIGGER %[1]s_delete AFTER DELETE ON messages BEGIN %[3]s END;
CREATE TRIGGER %[1]s_update AFTER UPDATE ON messages BEGIN %[3]s %[2]s END;`

func isEmpty(tx *sqlitedb.Tx) (empty bool, err error) {
	err = tx.QueryRow("SELECT NOT EXISTS (SELECT 1 FROM sqlite_master)").Scan(&empty)
	return empty, err
}

// createSchema does nothing if another process got there first.
func createSchema(tx *sqlitedb.Tx) error {
	if empty, err := isEmpty(tx); !empty {
		return err
	}
	script := []byte(tablesSQL)
	for _, index := range []string{"messages_fts", "messages_fts_trigram"} {
		add := "INSERT INTO " + index + `(rowid, content) VALUES (new.id,
			COALESCE(new.content, '') || ' ' || COALESCE(new.tool_name, '') || ' ' || COALESCE(new.tool_calls, ''));`
		script = fmt.Appendf(script, searchTriggers, index, add, "DELETE FROM "+index+" WHERE rowid = old.id;")
	}
	_, err := tx.Exec(string(script))
	return err
}

// The columns used here that every supported release of upstream has.
const (
	baseSessionColumns = `id source title parent_session_id started_at ended_at end_reason model model_config
		message_count tool_call_count api_call_count input_tokens output_tokens cache_read_tokens cache_write_tokens
		reasoning_tokens billing_provider billing_base_url estimated_cost_usd actual_cost_usd`
	baseMessageColumns = `id session_id role timestamp content tool_calls tool_call_id tool_name finish_reason
		reasoning reasoning_content reasoning_details codex_reasoning_items codex_message_items`
)

// shape is what the file's tables look like. The stored version number does not say.
type shape struct {
	// cookie is SQLite's count of schema changes.
	cookie             int
	sessions, messages names
	// search names the tables and triggers of the search indexes.
	search names
	leases bool
}

type names []string

func (c names) has(name string) bool { return slices.Contains(c, name) }

// or returns SQL for a column, or for its value in a file that lacks it.
func (c names) or(name, absent string) string {
	if c.has(name) {
		return name
	}
	return absent
}

func probe(tx *sqlitedb.Tx, cookie int) (s *shape, err error) {
	s = &shape{cookie: cookie}
	if s.sessions, err = probeTable(tx, "sessions", strings.Fields(baseSessionColumns)); err != nil {
		return nil, err
	}
	if s.messages, err = probeTable(tx, "messages", strings.Fields(baseMessageColumns)); err != nil {
		return nil, err
	}
	if err = tx.QueryRow("SELECT EXISTS (SELECT 1 FROM sqlite_master WHERE name = 'session_turn_leases')").Scan(&s.leases); err != nil {
		return nil, err
	}
	s.search, err = sqlitedb.Column[string](tx, "SELECT name FROM sqlite_master WHERE name GLOB 'messages_fts*'")
	return s, err
}

func probeTable(tx *sqlitedb.Tx, table string, base names) (names, error) {
	found, err := sqlitedb.Collect(tx, func(rows *sql.Rows) (name string, err error) {
		var needsValue bool
		if err = rows.Scan(&name, &needsValue); err == nil && needsValue && !base.has(name) {
			err = fmt.Errorf("%w: %s.%s needs a value", errIncompatible, table, name)
		}
		return name, err
	}, `SELECT name, "notnull" AND dflt_value IS NULL FROM pragma_table_info(?)`, table)
	if err != nil {
		return nil, err
	}
	for _, name := range base {
		if !slices.Contains(found, name) {
			return nil, fmt.Errorf("%w: %s.%s is missing", errIncompatible, table, name)
		}
	}
	return found, nil
}
