package state

import (
	"context"
	"slices"
	"strings"

	"hermes-acp/agentcore/llm"
)

// SummaryPrefix starts the summaries that we write. Upstream knows it too.
const SummaryPrefix = "[CONTEXT SUMMARY]:"

// How the messages that upstream's compaction writes begin.
const (
	summaryPrefix       = "[CONTEXT COMPACTION"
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
func (db *DB) Transcript(ctx context.Context, id string) ([]*llm.Message, error) {
	loaded, err := db.Load(ctx, id)
	return loaded.Transcript, err
}

// Entry is a message of a transcript, with the id that a [Hit] knows it by.
type Entry struct {
	ID int64
	*llm.Message
}

// Entries is Transcript with ids, and the index of the entry that around names
// or is a copy of. That is -1 if there is none.
func (db *DB) Entries(ctx context.Context, id string, around int64) (entries []Entry, index int, err error) {
	err = db.view(ctx, id, func(tx txn, c chain) error {
		t, err := db.timeline(tx, c)
		entries, index = nil, -1
		for _, part := range t {
			for i, r := range part.rows {
				if i >= part.carried {
					entries = append(entries, Entry{r.id, r.Message})
				}
				if r.id != around {
					continue
				}
				// A summary has no original, and stands for the place where it was made.
				index = len(entries) - 1
				for n, earlier := range entries {
					if isSameMessage(&row{Message: earlier.Message}, r) {
						index = n
					}
				}
			}
		}
		return err
	})
	return entries, index, err
}

func (db *DB) timeline(tx txn, c chain) (timeline, error) {
	var t timeline
	for _, r := range c {
		rows, err := db.rows(tx, r.ID)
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

// split returns the model's history, which is in the chain's tip, and all rows before it.
func (t timeline) split(tip string) (history, earlier []*llm.Message) {
	for _, c := range t {
		for _, r := range c.rows {
			if r.active && r.sessionID == tip {
				history = append(history, r.Message)
			} else {
				earlier = append(earlier, r.Message)
			}
		}
	}
	return history, earlier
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
		same := copyTest(last.rows[:summary], last.rows[summary+1:])
		for !startsWith(last.rows, last.rows[start:summary], same) {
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
	same := copyTest(previous, rows[summary+1:])
	for !startsWith(rows[summary+1:], previous[len(previous)-kept:], same) {
		kept--
	}
	end := summary + 1 + kept
	if end < len(rows) && strings.HasPrefix(rows[end].Text, taskListPrefix) {
		end++
	}
	return end
}

func isSummary(r *row) bool { return IsSummary(r.Message) }

// IsSummary reports whether a message reads like one that a compaction wrote.
func IsSummary(m *llm.Message) bool {
	return m.Role != llm.Tool && (strings.HasPrefix(m.Text, summaryPrefix) ||
		strings.HasPrefix(m.Text, SummaryPrefix) || strings.HasPrefix(m.Text, mergedSummaryPrefix))
}

// copyTest returns how to tell a compaction's copies. Where they have kept their
// times, as ours do, a message that was merely said again is not taken for one.
func copyTest(earlier, afterSummary []*row) func(a, b *row) bool {
	exact := func(a, b *row) bool { return a.Time.Equal(b.Time) && isSameMessage(a, b) }
	if len(afterSummary) > 0 && slices.ContainsFunc(earlier, func(r *row) bool { return exact(r, afterSummary[0]) }) {
		return exact
	}
	return isSameMessage
}

func startsWith(rows, prefix []*row, same func(a, b *row) bool) bool {
	return len(prefix) <= len(rows) && slices.EqualFunc(rows[:len(prefix)], prefix, same)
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
