package state

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"

	"hermes-acp/internal/sqlitedb"
)

const endedByCompression = "compression"

// lastActive is SQL for a session's Updated.
const lastActive = "COALESCE((SELECT max(timestamp) FROM messages WHERE session_id = sessions.id), started_at)"

// record is one row of the sessions table.
type record struct {
	Session
	parent, endReason string
	modelConfig       json.RawMessage
	ended, hidden     bool
	// A branch is a session of its own; a delegate is a subagent's run.
	branch, delegate bool
}

func (tx txn) records(where string, args ...any) ([]*record, error) {
	return sqlitedb.Collect(tx.Tx, scanRecord, `
		SELECT id, source, title, `+tx.sessions.or("cwd", "NULL")+`, model, model_config, billing_provider, billing_base_url,
			parent_session_id, end_reason, ended_at IS NOT NULL,
			(`+tx.sessions.or("archived", "0")+` OR `+tx.sessions.or("hidden", "0")+`) IS TRUE,
			started_at, `+lastActive+`,
			COALESCE(message_count, 0), COALESCE(input_tokens, 0), COALESCE(output_tokens, 0), COALESCE(cache_read_tokens, 0),
			COALESCE(cache_write_tokens, 0), COALESCE(reasoning_tokens, 0), COALESCE(estimated_cost_usd, actual_cost_usd)
		FROM sessions WHERE `+where, args...)
}

func scanRecord(rows *sql.Rows) (*record, error) {
	var r record
	var started, updated float64
	err := rows.Scan(&r.ID, &r.Source, nullableText{&r.Title}, nullableText{&r.Cwd}, nullableText{&r.Model},
		nullableJSON{&r.modelConfig}, nullableText{&r.Provider}, nullableText{&r.BaseURL},
		nullableText{&r.parent}, nullableText{&r.endReason}, &r.ended, &r.hidden, &started, &updated,
		&r.Messages, &r.Usage.Input, &r.Usage.Output, &r.Usage.CacheRead, &r.Usage.CacheWrite, &r.Usage.Reasoning, &r.Usage.CostUSD)
	r.Started, r.Updated = fromSeconds(started), fromSeconds(updated)
	r.applyModelConfig()
	return &r, err
}

// mayContinue reports whether r can be what its parent became by compression.
func (r *record) mayContinue() bool {
	return r.parent != "" && !r.branch && !r.delegate && r.Source != "tool"
}

// liveliness ranks the rival continuations that a race in upstream can leave.
func (r *record) liveliness() int {
	switch {
	case r.endReason == endedByCompression:
		return 2
	case !r.ended:
		return 1
	}
	return 0
}

// chain is a session's rows, oldest first. New messages go to the last.
type chain []*record

func (c chain) tip() *record { return c[len(c)-1] }

func (c chain) has(id string) bool {
	return slices.ContainsFunc(c, func(r *record) bool { return r.ID == id })
}

// extended follows compressions to the newest continuation.
func (c chain) extended(childrenOf func(id string) ([]*record, error)) (chain, error) {
	for c.tip().endReason == endedByCompression {
		children, err := childrenOf(c.tip().ID)
		children = slices.DeleteFunc(children, func(r *record) bool { return !r.mayContinue() || c.has(r.ID) })
		if err != nil || len(children) == 0 {
			return c, err
		}
		c = append(c, slices.MaxFunc(children, func(a, b *record) int {
			return cmp.Or(cmp.Compare(a.liveliness(), b.liveliness()), a.Updated.Compare(b.Updated), cmp.Compare(a.ID, b.ID))
		}))
	}
	return c, nil
}

func (tx txn) children(id string) ([]*record, error) { return tx.records("parent_session_id = ?", id) }

// chain returns the whole chain that id belongs to.
func (tx txn) chain(id string) (chain, error) {
	found, err := tx.records("id = ?", id)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("%w: %q", ErrNotFound, id)
	}
	c := chain(found)
	for c[0].mayContinue() && !c.has(c[0].parent) {
		parent, err := tx.records("id = ? AND end_reason = ?", c[0].parent, endedByCompression)
		if err != nil {
			return nil, err
		}
		if len(parent) == 0 {
			break
		}
		c = append(parent, c...)
	}
	return c.extended(tx.children)
}

// session sums the chain up under its first id. Later rows' settings win.
func (c chain) session() Session {
	s := c[0].Session
	for _, r := range c[1:] {
		s.Title, s.Cwd, s.Model = cmp.Or(r.Title, s.Title), cmp.Or(r.Cwd, s.Cwd), cmp.Or(r.Model, s.Model)
		if r.Provider != "" {
			s.Provider, s.BaseURL, s.APIMode = r.Provider, r.BaseURL, r.APIMode
		}
		if r.Roots != nil {
			s.Roots = r.Roots
		}
		s.Updated = r.Updated
		s.Messages += r.Messages
		s.Usage = s.Usage.Plus(r.Usage)
	}
	return s
}
