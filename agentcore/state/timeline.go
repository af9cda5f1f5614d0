package state

import (
	"context"
	"slices"
	"strings"

	"hermes-acp/agentcore/llm"
)

// How the messages that upstream's compaction writes begin.
const (
	summaryPrefix       = "[CONTEXT COMPACTION"
	shortSummaryPrefix  = "[CONTEXT SUMMARY]:"
	mergedSummaryPrefix = "[PRIOR CONTEXT"
	taskListPrefix      = "[Your active task list was preserved"
)

// timeline is every row of a session that has not been undone, as a series of
// contexts: a compaction ends one and opens the next.
type timeline []modelContext

// modelContext is what the model saw between two compactions.
type modelContext struct {
	rows []*row
	// carried counts the rows that the compaction wrote: copies of the previous
	// context's first rows, a summary, then copies of its last rows.
	carried int
}

// Transcript returns what people see of a session: each message once, compacted
// ones too, and no summaries. A turn's position is its index among the user messages.
func (db *DB) Transcript(ctx context.Context, id string) (messages []*llm.Message, err error) {
	err = db.view(ctx, id, func(tx txn, c chain) error {
		t, err := db.timeline(tx, c)
		messages = messagesOf(t.originals())
		return err
	})
	return messages, err
}

func (db *DB) timeline(tx txn, c chain) (timeline, error) {
	var t timeline
	for _, r := range c {
		rows, err := db.rows(tx, r.ID, tx.isActive()+" OR "+tx.messages.or("compacted", "0"))
		if err != nil {
			return nil, err
		}
		t = t.withSession(rows)
	}
	return t, nil
}

func (t timeline) originals() (rows []*row) {
	for _, c := range t {
		rows = append(rows, c.rows[c.carried:]...)
	}
	return rows
}

// withSession adds the rows of the next session in a chain.
func (t timeline) withSession(rows []*row) timeline {
	// A summary counts only where a compaction shows, since anyone can type its first words.
	live := slices.IndexFunc(rows, func(r *row) bool { return r.active })
	if live < 0 {
		live = len(rows)
	}
	for _, part := range [][]*row{rows[:live], rows[live:]} {
		if len(part) == 0 {
			continue
		}
		current := modelContext{rows: part}
		if summary := slices.IndexFunc(part, isSummary); len(t) > 0 && summary >= 0 {
			current.carried = carriedThrough(t[len(t)-1].rows, part, summary)
		}
		if t = append(t, current); !part[0].active {
			t = t.splitLast()
		}
	}
	return t
}

// splitLast divides compacted rows, which may have been through several compactions, at their summaries.
func (t timeline) splitLast() timeline {
	for {
		last := &t[len(t)-1]
		summary := slices.IndexFunc(last.rows[last.carried:], isSummary)
		if summary < 0 {
			return t
		}
		summary += last.carried
		start := max(last.carried, (summary+1)/2)
		for !startsWith(last.rows, last.rows[start:summary]) {
			start++
		}
		next := last.rows[start:]
		last.rows = last.rows[:start]
		t = append(t, modelContext{next, carriedThrough(last.rows, next, summary-start)})
	}
}

// carriedThrough returns how many of rows a compaction of previous wrote, given its summary's index.
func carriedThrough(previous, rows []*row, summary int) int {
	kept := min(len(previous), len(rows)-summary-1)
	for !startsWith(rows[summary+1:], previous[len(previous)-kept:]) {
		kept--
	}
	end := summary + 1 + kept
	if end < len(rows) && strings.HasPrefix(rows[end].Text, taskListPrefix) {
		end++
	}
	return end
}

func isSummary(r *row) bool {
	return r.Role != llm.Tool && (strings.HasPrefix(r.Text, summaryPrefix) ||
		strings.HasPrefix(r.Text, shortSummaryPrefix) || strings.HasPrefix(r.Text, mergedSummaryPrefix))
}

func startsWith(rows, prefix []*row) bool {
	return len(prefix) <= len(rows) && slices.EqualFunc(rows[:len(prefix)], prefix, isSameMessage)
}

// isSameMessage allows for what compaction does to a copy: it shortens tool
// results and arguments, and may append the task list.
func isSameMessage(a, b *row) bool {
	switch {
	case a.Role != b.Role:
		return false
	case a.Role == llm.Tool:
		return a.ToolCallID == b.ToolCallID
	case len(a.ToolCalls) > 0 && len(b.ToolCalls) > 0:
		return a.ToolCalls[0].ID == b.ToolCalls[0].ID
	}
	return ownText(a) == ownText(b)
}

func ownText(r *row) string {
	text, _, _ := strings.Cut(r.Text, taskListPrefix)
	return strings.TrimSpace(text)
}
