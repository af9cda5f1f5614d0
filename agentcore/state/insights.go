package state

import (
	"context"
	"database/sql"
	"time"

	"hermes-acp/agentcore/llm"
	"hermes-acp/internal/sqlitedb"
)

// Tally sums up the sessions that share a model or a source.
type Tally struct {
	Name                          string
	Sessions, Messages, ToolCalls int
	Usage                         llm.Usage
}

// Insights tallies the sessions started since a time, the largest users of tokens first.
func (db *DB) Insights(ctx context.Context, since time.Time) (byModel, bySource []Tally, err error) {
	err = db.read(ctx, func(tx txn) (err error) {
		if byModel, err = tx.tally("model", since); err == nil {
			bySource, err = tx.tally("source", since)
		}
		return err
	})
	return byModel, bySource, err
}

func (tx txn) tally(column string, since time.Time) ([]Tally, error) {
	return sqlitedb.Collect(tx.Tx, func(rows *sql.Rows) (t Tally, err error) {
		err = rows.Scan(&t.Name, &t.Sessions, &t.Messages, &t.ToolCalls, &t.Usage.Input, &t.Usage.Output, &t.Usage.CostUSD)
		return t, err
	}, `SELECT COALESCE(`+column+`, 'unknown'), count(*), sum(message_count), sum(COALESCE(tool_call_count, 0)),
			CAST(total(input_tokens) + total(cache_read_tokens) + total(cache_write_tokens) AS INTEGER) AS input,
			sum(COALESCE(output_tokens, 0)) AS output, sum(COALESCE(estimated_cost_usd, actual_cost_usd))
		FROM sessions WHERE started_at >= ? AND message_count > 0 GROUP BY 1 ORDER BY input + output DESC`, seconds(since))
}
