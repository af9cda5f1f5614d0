package acptest

import (
	"encoding/json"
	"slices"
)

// ToolCall is a tool call as the editor shows it, with all its updates merged.
type ToolCall struct {
	ID                  string `json:"toolCallId"`
	Name, Title         string
	Kind, Status        string
	RawInput, RawOutput json.RawMessage
	Paths               []string `json:"-"` // of its locations
	Text                string   `json:"-"` // its text content
	Diffs               []Diff   `json:"-"`
	Announced           int      `json:"-"` // the number of tool_call updates, which should be 1
}

// Diff is one file's change. Created means that there is no old text.
type Diff struct {
	Path, Old, New string
	Created        bool
}

// Calls returns the tool calls in the order of their first appearance.
func (ms Messages) Calls() []ToolCall {
	var calls []ToolCall
	for _, m := range ms {
		if m.Kind != "tool_call" && m.Kind != "tool_call_update" {
			continue
		}
		var params struct{ Update json.RawMessage }
		_ = json.Unmarshal(m.Params, &params) // the wire has reported any that are malformed
		var update ToolCall
		update.merge(params.Update)
		at := slices.IndexFunc(calls, func(c ToolCall) bool { return c.ID == update.ID })
		if at < 0 {
			at, calls = len(calls), append(calls, ToolCall{Status: "pending"})
		}
		calls[at].merge(params.Update)
		if m.Kind == "tool_call" {
			calls[at].Announced++
		}
	}
	return calls
}

type toolContent struct {
	Type, Path, NewText string
	OldText             *string
	Content             struct{ Text string }
}

// merge applies an update: each field that it has replaces the old one whole.
func (c *ToolCall) merge(update json.RawMessage) {
	fields := struct {
		*ToolCall
		Locations []struct{ Path string }
		Content   []toolContent
	}{ToolCall: c}
	_ = json.Unmarshal(update, &fields) // the wire has reported any that are malformed
	if fields.Locations != nil {
		c.Paths = nil
	}
	for _, location := range fields.Locations {
		c.Paths = append(c.Paths, location.Path)
	}
	if fields.Content != nil {
		c.Text, c.Diffs = "", nil
	}
	for _, content := range fields.Content {
		c.Text += content.Content.Text
		if content.Type == "diff" {
			c.Diffs = append(c.Diffs, content.diff())
		}
	}
}

func (c toolContent) diff() Diff {
	if c.OldText == nil {
		return Diff{Path: c.Path, New: c.NewText, Created: true}
	}
	return Diff{Path: c.Path, Old: *c.OldText, New: c.NewText}
}
