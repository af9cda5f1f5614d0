package search

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"hermes-acp/internal/fspath"
)

const (
	maxPageBytes = 50_000
	maxLineBytes = 500
	// entryBytes is about what the JSON around one entry takes.
	entryBytes = 40
)

type result struct {
	TotalCount int            `json:"total_count"`
	Matches    []match        `json:"matches,omitempty"`
	Files      []string       `json:"files,omitempty"`
	Counts     map[string]int `json:"counts,omitempty"`
	Truncated  bool           `json:"truncated,omitempty"`
	Hint       string         `json:"hint,omitempty"`
	Warning    string         `json:"warning,omitempty"`

	entries, size int
}

type match struct {
	Path    string   `json:"path"`
	Line    int      `json:"line"`
	Content string   `json:"content"`
	Before  []string `json:"before,omitempty"`
	After   []string `json:"after,omitempty"`
}

// page returns the part of the results that the query asks for.
func (q *query) page(ctx context.Context, hits []hit) *result {
	r := &result{}
	for _, h := range hits {
		r.TotalCount += h.lines
	}
	available := len(hits)
	if q.matcher == nil || q.OutputMode == "files_only" || q.OutputMode == "count" {
		q.addFiles(r, hits[min(q.Offset, len(hits)):])
	} else {
		available = r.TotalCount
		q.addMatches(ctx, r, hits)
	}
	if next := q.Offset + r.entries; next < available {
		r.Truncated = true
		r.Hint = fmt.Sprintf("%d more. Narrow the search, or continue with offset=%d.", available-next, next)
	}
	return r
}

func (q *query) full(r *result) bool { return r.entries >= q.Limit || r.size >= maxPageBytes }

func (r *result) count(texts ...string) {
	r.entries++
	r.size += entryBytes + len(strings.Join(texts, `","`))
}

func (q *query) addFiles(r *result, hits []hit) {
	r.Counts = map[string]int{}
	for _, h := range hits {
		if q.full(r) {
			return
		}
		path := fspath.Display(q.project, h.path)
		if q.matcher != nil && q.OutputMode == "count" {
			r.Counts[path] = h.lines
		} else {
			r.Files = append(r.Files, path)
		}
		r.count(path)
	}
}

func (q *query) addMatches(ctx context.Context, r *result, hits []hit) {
	skip := q.Offset
	for _, h := range hits {
		if skip < h.lines && !q.full(r) {
			// A file that has gone since it was counted has no matches to show.
			_ = withText(h.path, func(text []byte) { q.addLines(ctx, r, fspath.Display(q.project, h.path), text, skip) })
		}
		skip = max(skip-h.lines, 0)
	}
}

func (q *query) addLines(ctx context.Context, r *result, path string, text []byte, skip int) {
	number, counted := 1, 0
	for start := range q.matcher.lines(ctx, text) {
		if skip--; skip >= 0 {
			continue
		}
		number += bytes.Count(text[counted:start], []byte("\n"))
		counted = start
		m := q.matchAt(text, start)
		m.Path, m.Line = path, number
		r.Matches = append(r.Matches, m)
		r.count(slices.Concat(m.Before, m.After, []string{m.Path, m.Content})...)
		if q.full(r) {
			return
		}
	}
}

func (q *query) matchAt(text []byte, start int) match {
	line, next := lineAt(text, start)
	focus := 0
	if len(line) > maxLineBytes {
		focus = q.matcher.regexp.FindIndex(line)[0]
	}
	m := match{Content: excerpt(line, focus)}
	for start > 0 && len(m.Before) < q.Context {
		start = bytes.LastIndexByte(text[:start-1], '\n') + 1
		line, _ = lineAt(text, start)
		m.Before = append(m.Before, excerpt(line, 0))
	}
	slices.Reverse(m.Before)
	for next < len(text) && len(m.After) < q.Context {
		line, next = lineAt(text, next)
		m.After = append(m.After, excerpt(line, 0))
	}
	return m
}

// excerpt cuts a long line down to the part around the offset focus.
func excerpt(line []byte, focus int) string {
	if len(line) <= maxLineBytes {
		return string(line)
	}
	start := max(min(focus-maxLineBytes/4, len(line)-maxLineBytes), 0)
	text := strings.ToValidUTF8(string(line[start:start+maxLineBytes]), "")
	if start > 0 {
		text = "…" + text
	}
	if start+maxLineBytes < len(line) {
		text += "…"
	}
	return text
}
