// Package llm holds a conversation in a form that belongs to no provider.
package llm

import (
	"cmp"
	"encoding/json"
	"time"
)

// Role says who wrote a message.
type Role string

// The roles of a history. The system prompt is not a message.
const (
	User      Role = "user"
	Assistant Role = "assistant"
	Tool      Role = "tool"
)

// Message is one entry of a history. It never changes once it is in one, so a
// wire may cache its encoding by address.
type Message struct {
	Role Role      `json:"role"`
	Time time.Time `json:"time"`
	// Text is what people see. A tool's is its result, usually a JSON object.
	Text string `json:"text,omitempty"`
	// Sent is what the model gets, if that differs from Text.
	Sent   string  `json:"sent,omitempty"`
	Images []Image `json:"images,omitempty"`

	ToolCalls    []ToolCall `json:"toolCalls,omitempty"`
	FinishReason string     `json:"finishReason,omitempty"`
	Reasoning    Reasoning  `json:"reasoning,omitzero"`

	// ToolCallID and ToolName name the call that a Tool message answers.
	ToolCallID string `json:"toolCallId,omitempty"`
	ToolName   string `json:"toolName,omitempty"`
}

// ForModel returns the text to put in a request.
func (m *Message) ForModel() string { return cmp.Or(m.Sent, m.Text) }

// The finish reasons that every wire maps its own to.
const (
	FinishStop      = "stop"
	FinishToolCalls = "tool_calls"
	FinishLength    = "length"
	FinishRefusal   = "content_filter"
)

// Image is a picture in a message.
type Image struct {
	MIME   string `json:"mime"`
	Base64 string `json:"base64"`
}

// ToolCall is a model's request to run a tool.
type ToolCall struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Arguments is the text as the model wrote it, which may be broken JSON.
	Arguments string `json:"arguments"`
	// Extra keeps keys that a provider or upstream put beside the standard ones.
	Extra map[string]json.RawMessage `json:"extra,omitempty"`
}

// Reasoning is a model's thinking. All but Text is opaque and goes back only
// to a provider that wants it.
type Reasoning struct {
	Text string `json:"text,omitempty"`
	// Content is the reasoning_content field, where empty differs from absent.
	Content *string `json:"content,omitempty"`
	// Details is an array of signed blocks.
	Details json.RawMessage `json:"details,omitempty"`
	// Items and MessageItems are arrays of OpenAI Responses items.
	Items        json.RawMessage `json:"items,omitempty"`
	MessageItems json.RawMessage `json:"messageItems,omitempty"`
}
