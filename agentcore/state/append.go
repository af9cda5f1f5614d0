package state

import (
	"context"
	"strings"

	"hermes-acp/agentcore/llm"
)

// maxIndexedPrompt bounds a prompt's content column. Upstream's triggers index
// that column by trigrams, which for a pasted log would hold the write lock for seconds.
const maxIndexedPrompt = 256 << 10

// Append stores messages and, unless it is nil, the usage of one model call, all
// or nothing. Known is the last Head that the caller has seen. If the session
// had moved on from it, the result is Stale.
func (db *DB) Append(ctx context.Context, id string, known Head, usage *llm.Usage, messages ...*llm.Message) (head Head, err error) {
	err = db.change(ctx, id, func(tx txn, c chain) error {
		before, err := tx.head(c.tip().ID)
		if err != nil {
			return err
		}
		if head, err = db.appendTo(tx, c.tip().ID, usage, messages); before != known {
			head = Stale
		}
		if err != nil || !c.tip().ended {
			return err
		}
		// Upstream prunes ended sessions, so one in use must not look ended.
		_, err = tx.Exec("UPDATE sessions SET ended_at = NULL, end_reason = NULL WHERE id = ?", c.tip().ID)
		return err
	})
	return head, err
}

func (db *DB) appendTo(tx txn, id string, usage *llm.Usage, messages []*llm.Message) (head Head, err error) {
	toolCalls := 0
	for _, m := range messages {
		if head, err = db.insert(tx, id, *m); err != nil {
			return 0, err
		}
		toolCalls += len(m.ToolCalls)
	}
	if err := tx.count(id, len(messages), toolCalls, usage); err != nil {
		return 0, err
	}
	if len(messages) == 0 {
		return tx.head(id)
	}
	return head, nil
}

func (db *DB) insert(tx txn, id string, m llm.Message) (Head, error) {
	m.Time = orNow(m.Time)
	content, sent := encodeContent(&m), m.Sent
	if m.Role == llm.User && len(content) > maxIndexedPrompt && tx.messages.has("api_content") {
		content, sent = strings.ToValidUTF8(content[:maxIndexedPrompt], "")+"\n[…]", m.ForModel()
	}
	if !tx.rowHolds(&m, content) {
		if err := db.originals.save(id, content, &m); err != nil {
			return 0, err
		}
	}
	calls, err := encodeToolCalls(m.ToolCalls)
	if err != nil {
		return 0, err
	}
	var echo any
	if m.Reasoning.Content != nil {
		echo = storable(*m.Reasoning.Content)
	}
	columns := `session_id, role, timestamp, content, tool_calls, tool_call_id, tool_name, finish_reason,
		reasoning, reasoning_content, reasoning_details, codex_reasoning_items, codex_message_items`
	values := []any{
		id, string(m.Role), seconds(m.Time), content, textOrNull(calls), textOrNull(m.ToolCallID), textOrNull(m.ToolName),
		textOrNull(m.FinishReason), textOrNull(m.Reasoning.Text), echo, textOrNull(string(m.Reasoning.Details)),
		textOrNull(string(m.Reasoning.Items)), textOrNull(string(m.Reasoning.MessageItems)),
	}
	if tx.messages.has("api_content") {
		columns, values = columns+", api_content", append(values, textOrNull(sent))
	}
	if tx.messages.has("active") { // some upgraded files have it without a default
		columns, values = columns+", active", append(values, 1)
	}
	result, err := tx.Exec("INSERT INTO messages ("+columns+") VALUES (?"+strings.Repeat(", ?", len(values)-1)+")", values...)
	if err != nil {
		return 0, err
	}
	row, err := result.LastInsertId()
	return Head(row), err
}

// rowHolds reports whether a row with this content gives the whole message back.
func (tx txn) rowHolds(m *llm.Message, content string) bool {
	return content == m.Text && (m.Sent == "" || tx.messages.has("api_content")) &&
		!strings.Contains(m.Sent, "\x00") && !strings.Contains(m.Reasoning.Text, "\x00") &&
		(m.Reasoning.Content == nil || !strings.Contains(*m.Reasoning.Content, "\x00"))
}

func (tx txn) count(id string, messages, toolCalls int, usage *llm.Usage) error {
	modelCalls := 1
	if usage == nil {
		modelCalls, usage = 0, &llm.Usage{}
	}
	_, err := tx.Exec(`UPDATE sessions SET
		message_count = COALESCE(message_count, 0) + ?1,
		tool_call_count = COALESCE(tool_call_count, 0) + ?2,
		api_call_count = COALESCE(api_call_count, 0) + ?3,
		input_tokens = COALESCE(input_tokens, 0) + ?4,
		output_tokens = COALESCE(output_tokens, 0) + ?5,
		cache_read_tokens = COALESCE(cache_read_tokens, 0) + ?6,
		cache_write_tokens = COALESCE(cache_write_tokens, 0) + ?7,
		reasoning_tokens = COALESCE(reasoning_tokens, 0) + ?8,
		estimated_cost_usd = COALESCE(estimated_cost_usd + ?9, ?9, estimated_cost_usd)
		WHERE id = ?10`,
		messages, toolCalls, modelCalls, usage.Input, usage.Output, usage.CacheRead, usage.CacheWrite, usage.Reasoning, usage.CostUSD, id)
	return err
}
