// Package todo is the tool that keeps a session's task list.
package todo

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"hermes-acp/agentcore/approval"
	"hermes-acp/agentcore/event"
	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/tools"
)

//go:embed todo.md
var description string

const parameters = `{"type":"object","properties":{"todos":{"type":"array","items":{"type":"object","properties":{"id":{"type":"string"},"content":{"type":"string"},"status":{"type":"string","enum":["pending","in_progress","completed","cancelled"]}},"required":["id","content","status"]}},"merge":{"type":"boolean","description":"Update by id instead of replacing the list"}}}`

const (
	name, laterName = "todo", "todo_list"
	maxItems        = 256
)

var statuses = []string{"pending", "in_progress", "completed", "cancelled"}

type item struct {
	ID      string `json:"id"`
	Content string `json:"content"`
	Status  string `json:"status"`
}

type arguments struct {
	Todos []item `json:"todos"`
	Merge bool   `json:"merge"`
}

type result struct {
	Todos   []item         `json:"todos"`
	Summary map[string]int `json:"summary"`
}

// List is one session's tasks. It is stored only in the tool's results.
type List struct {
	items []item
	show  func(event.Event)
}

// NewList returns an empty list that reports its changes to show.
func NewList(show func(event.Event)) *List { return &List{show: show} }

// Tool returns the tool that reads and writes the list.
func (l *List) Tool() tools.Tool {
	return tools.Tool{
		ToolSpec: llm.ToolSpec{Name: name, Description: description, Parameters: json.RawMessage(parameters)},
		Aliases:  []string{laterName}, Toolset: "todo", Kind: event.KindThink,
		Describe: func(tools.Draft) event.Card { return event.Card{Title: "Update the plan"} },
		Prepare:  tools.Typed(l.prepare),
	}
}

// Restore takes the list from the last result in a transcript.
func (l *List) Restore(transcript []*llm.Message) {
	var last result
	for _, m := range slices.Backward(transcript) {
		if (m.ToolName == name || m.ToolName == laterName) && json.Unmarshal([]byte(m.Text), &last) == nil && last.Todos != nil {
			break
		}
	}
	l.set(last.Todos)
}

func (l *List) prepare(_ context.Context, args arguments) (*tools.Action, error) {
	items, err := l.updated(args)
	if err != nil {
		return nil, err
	}
	return &tools.Action{
		Effect: approval.Effect{Kind: approval.Harmless},
		Run: func(context.Context, tools.Call) (tools.Result, error) {
			l.set(items)
			summary := map[string]int{"total": len(items)}
			for _, it := range items {
				summary[it.Status]++
			}
			return tools.Result{Value: result{Todos: items, Summary: summary}}, nil
		},
	}, nil
}

func (l *List) updated(args arguments) ([]item, error) {
	items := []item{}
	if args.Merge || args.Todos == nil {
		items = append(items, l.items...)
	}
	for _, given := range args.Todos {
		i := slices.IndexFunc(items, func(it item) bool { return it.ID == given.ID })
		if i < 0 {
			i, items = len(items), append(items, item{ID: given.ID, Status: "pending"})
		}
		it := &items[i]
		it.Content, it.Status = cmp.Or(given.Content, it.Content), cmp.Or(given.Status, it.Status)
		if it.ID == "" || it.Content == "" || !slices.Contains(statuses, it.Status) {
			return nil, errors.New("Each todo needs an id, content, and a status of pending, in_progress, completed or cancelled.")
		}
		if len(items) > maxItems {
			return nil, fmt.Errorf("The list holds at most %d items. Use fewer, larger ones.", maxItems)
		}
	}
	return items, nil
}

func (l *List) set(items []item) {
	if slices.Equal(l.items, items) {
		return
	}
	l.items = items
	plan := event.Plan{}
	for _, it := range items {
		if it.Status != "cancelled" && slices.Contains(statuses, it.Status) {
			plan = append(plan, event.PlanEntry{Text: it.Content, Status: it.Status})
		}
	}
	l.show(plan)
}
