package state

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"

	"hermes-acp/agentcore/llm"
	"hermes-acp/internal/sqlitedb"
)

// Head is the id of a session's last active row. If it has moved, another program has written.
type Head int64

// Stale is a Head that no session has.
const Stale Head = -1

// row is one row of the messages table.
type row struct {
	*llm.Message
	id        int64
	sessionID string
	active    bool
}

// Conversation is a stored session's messages at one moment.
type Conversation struct {
	// History is what the model is to see, and Transcript is as [DB.Transcript] gives it.
	History, Transcript []*llm.Message
	Head                Head
}

// Load reads a session's messages.
func (db *DB) Load(ctx context.Context, id string) (loaded Conversation, err error) {
	err = db.view(ctx, id, func(tx txn, c chain) error {
		t, err := db.timeline(tx, c)
		if err != nil {
			return err
		}
		loaded.History, _ = t.split(c.tip().ID)
		loaded.Transcript = messagesOf(t.originals())
		loaded.Head, err = tx.head(c.tip().ID)
		return err
	})
	return loaded, err
}

// CurrentHead returns the Head that Load would, or 0 if the session is gone.
func (db *DB) CurrentHead(ctx context.Context, id string) (head Head, err error) {
	err = db.view(ctx, id, func(tx txn, c chain) (err error) {
		head, err = tx.head(c.tip().ID)
		return err
	})
	if errors.Is(err, ErrNotFound) {
		return 0, nil
	}
	return head, err
}

// isActive returns SQL for whether a row is in the history. Upstream repairs a NULL to 1.
func (tx txn) isActive() string { return "(" + tx.messages.or("active", "1") + " IS NOT 0)" }

// isKept returns SQL for whether a row has not been undone.
func (tx txn) isKept() string {
	return "(" + tx.isActive() + " OR " + tx.messages.or("compacted", "0") + ")"
}

func (tx txn) head(sessionID string) (head Head, err error) {
	// The head is nearly always among the file's newest rows. Looking there
	// first keeps the cost of a turn from growing with the session.
	err = tx.QueryRow(`SELECT COALESCE(
		(SELECT id FROM messages NOT INDEXED WHERE id > (SELECT max(id) - 64 FROM messages)
			AND session_id = ?1 AND `+tx.isActive()+` ORDER BY id DESC LIMIT 1),
		(SELECT max(id) FROM messages WHERE session_id = ?1 AND `+tx.isActive()+`), 0)`, sessionID).Scan(&head)
	return head, err
}

func (db *DB) rows(tx txn, sessionID string) ([]*row, error) {
	rows, err := sqlitedb.Collect(tx.Tx, scanRow, `
		SELECT id, session_id, `+tx.isActive()+`, role, timestamp, content, `+tx.messages.or("api_content", "NULL")+`,
			tool_calls, tool_call_id, tool_name, finish_reason,
			reasoning, reasoning_content, reasoning_details, codex_reasoning_items, codex_message_items
		FROM messages WHERE session_id = ? AND role IN ('user', 'assistant', 'tool') AND `+tx.isKept()+` ORDER BY id`, sessionID)
	if err != nil {
		return nil, err
	}
	pairToolCalls(rows)
	return rows, db.originals.restore(sessionID, rows)
}

func scanRow(rows *sql.Rows) (*row, error) {
	r := &row{Message: &llm.Message{}}
	var (
		timestamp float64
		content   string
		calls     json.RawMessage
	)
	err := rows.Scan(&r.id, &r.sessionID, &r.active, &r.Role, &timestamp, nullableText{&content}, nullableText{&r.Sent},
		nullableJSON{&calls}, nullableText{&r.ToolCallID}, nullableText{&r.ToolName}, nullableText{&r.FinishReason},
		nullableText{&r.Reasoning.Text}, &r.Reasoning.Content, nullableJSON{&r.Reasoning.Details},
		nullableJSON{&r.Reasoning.Items}, nullableJSON{&r.Reasoning.MessageItems})
	r.Time = fromSeconds(timestamp)
	r.Text, r.Images = decodeContent(content)
	if calls != nil {
		r.ToolCalls = decodeToolCalls(calls)
	}
	return r, err
}

// pairToolCalls fills in the call ids and tool names that old rows lack.
func pairToolCalls(rows []*row) {
	for i, r := range rows {
		results := rows[i+1:]
		for n := range r.ToolCalls {
			call, result := &r.ToolCalls[n], &llm.Message{}
			if len(results) > 0 && results[0].Role == llm.Tool {
				result, results = results[0].Message, results[1:]
			}
			call.ID = cmp.Or(call.ID, result.ToolCallID, fmt.Sprintf("call_%d_%d", r.id, n))
			if result.ToolCallID = cmp.Or(result.ToolCallID, call.ID); result.ToolCallID == call.ID {
				result.ToolName = cmp.Or(result.ToolName, call.Name)
			}
		}
	}
}

func messagesOf(rows []*row) []*llm.Message {
	messages := make([]*llm.Message, len(rows))
	for i, r := range rows {
		messages[i] = r.Message
	}
	return messages
}
