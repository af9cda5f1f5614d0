// Package recall is the session_search tool, with which the model reads earlier conversations.
package recall

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"hermes-acp/agentcore/approval"
	"hermes-acp/agentcore/compress"
	"hermes-acp/agentcore/event"
	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/state"
	"hermes-acp/agentcore/tools"
)

const (
	description = `Recall past conversations. query searches (words, "phrases", prefix*, OR, NOT); session_id reads one, around a message if given; no arguments lists recent ones.`
	parameters  = `{"type":"object","properties":{"query":{"type":"string"},"limit":{"type":"integer"},"sort":{"type":"string","enum":["newest","oldest"]},"role_filter":{"type":"string","description":"Default user,assistant; may add tool"},"session_id":{"type":"string"},"around_message_id":{"type":"integer"},"window":{"type":"integer"}}}`

	maxLimit, maxWindow = 10, 20
	// maxMessageBytes keeps one result from filling the model's window.
	maxMessageBytes = 1500
)

type arguments struct {
	Query      string `json:"query"`
	Limit      int    `json:"limit"`
	Sort       string `json:"sort"`
	RoleFilter string `json:"role_filter"`
	SessionID  string `json:"session_id"`
	Around     int64  `json:"around_message_id"`
	Window     int    `json:"window"`
	Profile    string `json:"profile"`
}

type result struct {
	Results []session `json:"results"`
	Count   int       `json:"count"`
}

type session struct {
	ID       string    `json:"session_id"`
	Title    string    `json:"title,omitempty"`
	When     string    `json:"when"`
	Source   string    `json:"source"`
	Cwd      string    `json:"cwd,omitempty"`
	Snippet  string    `json:"snippet,omitempty"`
	Match    int64     `json:"match_message_id,omitempty"`
	Messages []message `json:"messages,omitempty"`
	Before   int       `json:"messages_before,omitempty"`
	After    int       `json:"messages_after,omitempty"`
}

type message struct {
	ID      int64    `json:"id"`
	Role    llm.Role `json:"role"`
	Content string   `json:"content"`
}

// Tool returns session_search for the session with the id current.
func Tool(open func(context.Context) (*state.DB, error), current string) tools.Tool {
	return tools.Tool{
		ToolSpec: llm.ToolSpec{Name: "session_search", Description: description, Parameters: json.RawMessage(parameters)},
		Toolset:  "session_search", Kind: event.KindSearch, Parallel: true,
		Describe: func(d tools.Draft) event.Card {
			if query := d.String("query"); query != "" {
				return event.Card{Title: "Search past sessions for " + query}
			}
			return event.Card{Title: "Look at past sessions"}
		},
		Prepare: tools.Typed(func(_ context.Context, args arguments) (*tools.Action, error) {
			if args.Profile != "" {
				return nil, errors.New("Only this profile's sessions can be read. Leave out profile.")
			}
			args.Limit = min(cmp.Or(max(args.Limit, 0), 3), maxLimit)
			args.Window = min(cmp.Or(max(args.Window, 0), 5), maxWindow)
			return &tools.Action{Effect: approval.Effect{Kind: approval.Harmless}, Run: func(ctx context.Context, _ tools.Call) (tools.Result, error) {
				db, err := open(ctx)
				if err != nil {
					return tools.Result{}, err
				}
				found, err := reader{db, current, args}.answer(ctx)
				if err != nil {
					return tools.Result{}, err
				}
				return tools.Result{Value: result{append([]session{}, found...), len(found)}}, nil
			}}, nil
		}),
		Present: present,
	}
}

func present(text string) string {
	var r result
	_ = json.Unmarshal([]byte(text), &r) // Upstream's other shapes show as no list.
	lines := make([]string, len(r.Results))
	for i, s := range r.Results {
		lines[i] = s.When + "  " + cmp.Or(s.Title, s.ID)
	}
	return strings.Join(lines, "\n")
}

type reader struct {
	db      *state.DB
	current string
	arguments
}

func (r reader) answer(ctx context.Context) ([]session, error) {
	switch {
	case r.SessionID != "":
		return r.read(ctx)
	case strings.TrimSpace(r.Query) != "":
		return r.search(ctx)
	}
	recent, _, err := r.db.List(ctx, state.Query{Limit: r.Limit + 1})
	var found []session
	for _, s := range recent {
		if s.ID != r.current && len(found) < r.Limit {
			found = append(found, describe(s))
		}
	}
	return found, err
}

func (r reader) read(ctx context.Context) ([]session, error) {
	stored, err := r.db.Find(ctx, r.SessionID)
	if err != nil {
		return nil, err
	}
	if r.Around == 0 {
		r.Window = maxWindow
	}
	s, err := r.excerpt(ctx, stored, r.Around)
	return []session{s}, err
}

func (r reader) search(ctx context.Context) ([]session, error) {
	query := state.SearchQuery{Text: r.Query, Except: r.current, Sort: r.Sort, Limit: r.Limit}
	for role := range strings.FieldsSeq(strings.ReplaceAll(r.RoleFilter, ",", " ")) {
		query.Roles = append(query.Roles, llm.Role(role))
	}
	hits, err := r.db.Search(ctx, query)
	if err != nil {
		return nil, err
	}
	found := make([]session, len(hits))
	for i, hit := range hits {
		if found[i], err = r.excerpt(ctx, hit.Session, hit.MessageID); err != nil {
			return nil, err
		}
		found[i].Snippet, found[i].Match = hit.Snippet, hit.MessageID
	}
	return found, nil
}

// excerpt reads the messages around one, or the first ones if around is 0.
func (r reader) excerpt(ctx context.Context, stored state.Session, around int64) (session, error) {
	s := describe(stored)
	entries, at, err := r.db.Entries(ctx, stored.ID, around)
	if err != nil {
		return s, err
	}
	if at < 0 && around != 0 && around == r.Around {
		return s, fmt.Errorf("That session has no message %d. Search again for a fresh id.", around)
	}
	start, end := max(0, at-r.Window), min(len(entries), max(at, 0)+r.Window+1)
	s.Before, s.After = start, len(entries)-end
	for _, e := range entries[start:end] {
		text := e.Text
		for _, call := range e.ToolCalls {
			text += "\n" + call.Name + " " + call.Arguments
		}
		s.Messages = append(s.Messages, message{e.ID, e.Role, compress.Clip(text, maxMessageBytes)})
	}
	return s, nil
}

func describe(s state.Session) session {
	return session{ID: s.ID, Title: s.Title, When: s.Updated.Format(time.DateOnly), Source: s.Source, Cwd: s.Cwd}
}
