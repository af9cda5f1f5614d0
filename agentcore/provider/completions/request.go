package completions

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/provider/wire"
)

// options is a request without its messages.
type options struct {
	Model         string `json:"model"`
	Stream        bool   `json:"stream"`
	StreamOptions struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options"`
	MaxTokens           int    `json:"max_tokens,omitempty"`
	MaxCompletionTokens int    `json:"max_completion_tokens,omitempty"`
	Tools               []tool `json:"tools,omitempty"`
}

type tool struct {
	Type     string      `json:"type"`
	Function declaration `json:"function"`
}

type declaration struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters,omitempty"`
}

type message struct {
	Role llm.Role `json:"role"`
	// Content is a string, a list of parts, or nil beside tool calls.
	Content          any             `json:"content"`
	ToolCalls        []toolCall      `json:"tool_calls,omitempty"`
	ToolCallID       string          `json:"tool_call_id,omitempty"`
	ReasoningContent string          `json:"reasoning_content,omitempty"`
	ReasoningDetails json.RawMessage `json:"reasoning_details,omitempty"`
}

type part struct {
	Type     string   `json:"type"`
	Text     string   `json:"text,omitempty"`
	ImageURL imageURL `json:"image_url,omitzero"`
}

type imageURL struct {
	URL string `json:"url"`
}

type toolCall struct {
	ID           string          `json:"id"`
	Type         string          `json:"type"`
	Function     invocation      `json:"function"`
	ExtraContent json.RawMessage `json:"extra_content,omitempty"`
}

type invocation struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

const extraContentKey = "extra_content"

var encoded wire.Cache[dialect]

// encodeRequest splices the messages in by hand, because encoding/json would
// scan every cached byte again.
func encodeRequest(endpoint *wire.Endpoint, request *llm.Request) ([]byte, error) {
	head, err := json.Marshal(optionsFor(endpoint, request.Tools))
	if err != nil {
		return nil, err
	}
	messages, err := encodeMessages(request, dialectOf(endpoint))
	if err != nil {
		return nil, err
	}
	pieces := append(make([][]byte, 0, 2*len(messages)+3), head[:len(head)-1], []byte(`,"messages":[`))
	comma := []byte(",")
	for i, message := range messages {
		if i > 0 {
			pieces = append(pieces, comma)
		}
		pieces = append(pieces, message)
	}
	return bytes.Join(append(pieces, []byte("]}")), nil), nil
}

func optionsFor(endpoint *wire.Endpoint, specs []llm.ToolSpec) options {
	o := options{Model: endpoint.Model, Stream: true}
	o.StreamOptions.IncludeUsage = true
	if endpoint.URL.Hostname() == "api.openai.com" || endpoint.Provider == "azure-foundry" {
		o.MaxCompletionTokens = endpoint.MaxTokens // their reasoning models refuse the older name
	} else {
		o.MaxTokens = endpoint.MaxTokens
	}
	for _, spec := range specs {
		o.Tools = append(o.Tools, tool{"function", declaration(spec)})
	}
	return o
}

func encodeMessages(request *llm.Request, d dialect) ([][]byte, error) {
	messages := make([][]byte, 0, len(request.Messages)+1)
	if request.System != "" {
		system, err := json.Marshal(message{Role: "system", Content: request.System})
		if err != nil {
			return nil, err
		}
		messages = append(messages, system)
	}
	for _, m := range request.Messages {
		if m.Role == llm.Assistant && m.ForModel() == "" && len(m.ToolCalls) == 0 {
			continue // strict providers refuse an empty one
		}
		data, err := encoded.Get(m, d, encodeMessage)
		if err != nil {
			return nil, err
		}
		messages = append(messages, data)
	}
	return messages, nil
}

func encodeMessage(m *llm.Message, d dialect) ([]byte, error) {
	out := message{Role: m.Role, Content: contentOf(m), ToolCallID: m.ToolCallID}
	for _, call := range m.ToolCalls {
		encodedCall := toolCall{ID: call.ID, Type: "function", Function: invocation{call.Name, validArguments(call.Arguments)}}
		if d.extraContent {
			encodedCall.ExtraContent = call.Extra[extraContentKey]
		}
		out.ToolCalls = append(out.ToolCalls, encodedCall)
	}
	if d.reasoningContent && m.Role == llm.Assistant {
		out.ReasoningContent = " " // it may be neither missing nor empty
		if m.Reasoning.Content != nil {
			out.ReasoningContent = cmp.Or(*m.Reasoning.Content, " ")
		}
	}
	// Another wire's blocks are stored in the same field, with other types.
	if d.reasoningDetails && bytes.Contains(m.Reasoning.Details, []byte(`"reasoning.`)) {
		out.ReasoningDetails = m.Reasoning.Details
	}
	return json.Marshal(out)
}

func contentOf(m *llm.Message) any {
	text := m.ForModel()
	if text == "" && len(m.ToolCalls) > 0 {
		return nil
	}
	if len(m.Images) == 0 || m.Role != llm.User { // the protocol has images only from the user
		return text
	}
	var parts []part
	if text != "" {
		parts = append(parts, part{Type: "text", Text: text})
	}
	for _, image := range m.Images {
		parts = append(parts, part{Type: "image_url", ImageURL: imageURL{"data:" + image.MIME + ";base64," + image.Base64}})
	}
	return parts
}

// validArguments replaces what is not a JSON object: servers parse old
// arguments, so one broken call would fail every later request.
func validArguments(arguments string) string {
	if strings.HasPrefix(strings.TrimSpace(arguments), "{") && json.Valid([]byte(arguments)) {
		return arguments
	}
	return "{}"
}
