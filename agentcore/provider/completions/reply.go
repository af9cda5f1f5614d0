package completions

import (
	"cmp"
	"encoding/json"
	"strings"

	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/provider/wire"
)

// replyReader builds a reply from a stream's events.
type replyReader struct {
	endpoint *wire.Endpoint
	listener llm.Listener
	envelope envelope

	text, thought       strings.Builder
	hasReasoningContent bool
	details             details
	calls               calls
	usage               llm.Usage
	// finish is empty until the provider has said that the reply is whole.
	finish string
}

func (r *replyReader) event(data string) (last bool, err error) {
	if text, ok := r.envelope.open(data); ok {
		r.say(text)
		return false, nil
	}
	if strings.TrimSpace(data) == "[DONE]" {
		if r.text.Len() > 0 || len(r.calls.list) > 0 { // some servers give no finish reason
			r.finish = cmp.Or(r.finish, llm.FinishStop)
		}
		return true, nil
	}
	var c chunk
	if err := json.Unmarshal([]byte(data), &c); err != nil {
		return true, r.endpoint.Fail(wire.Unavailable, "sent something other than a Chat Completions event: "+data)
	}
	if err := r.failure(&c, data); err != nil {
		r.finish = ""
		return true, err
	}
	if c.Usage != nil {
		r.usage = c.Usage.counts()
	}
	if len(c.Choices) == 0 {
		return false, nil
	}
	first := &c.Choices[0]
	if err := r.delta(cmp.Or(first.Message, &first.Delta)); err != nil {
		return true, err
	}
	if text, ok := first.Delta.Content.(string); ok {
		r.envelope.learn(data, text)
	}
	r.finish = cmp.Or(first.FinishReason, r.finish)
	return false, nil
}

// failure finds an error that came under status 200.
func (r *replyReader) failure(c *chunk, data string) error {
	if c.Error != nil && c.Error != "" || c.Object == "error" {
		return r.endpoint.StreamError([]byte(data))
	}
	for _, choice := range c.Choices {
		if choice.Error != nil {
			return r.endpoint.StreamError(*choice.Error)
		}
		switch choice.FinishReason {
		case "error", "abort", "network_error", "insufficient_system_resource":
			return r.endpoint.Fail(wire.Unavailable, "stopped its reply, giving the reason: "+choice.FinishReason)
		}
	}
	return nil
}

func (r *replyReader) delta(d *delta) error {
	thought := d.Reasoning
	if d.ReasoningContent != nil { // servers that send both fields send the same text
		r.hasReasoningContent = true
		thought = cmp.Or(*d.ReasoningContent, thought)
	}
	r.think(thought)
	r.details.add(d.ReasoningDetails)
	r.content(d.Content, r.say)
	r.say(d.Refusal)
	for i := range d.ToolCalls {
		if err := r.calls.add(&d.ToolCalls[i], r.listener); err != nil {
			return r.endpoint.Fail(wire.Rejected, err.Error())
		}
	}
	return nil
}

func (r *replyReader) content(content any, emit func(string)) {
	switch content := content.(type) {
	case string:
		emit(content)
	case []any:
		for _, part := range content {
			r.content(part, emit)
		}
	case map[string]any:
		r.content(content["thinking"], r.think)
		r.content(content["text"], emit)
	}
}

func (r *replyReader) say(text string) {
	if text != "" {
		r.text.WriteString(text)
		r.listener.Text(text)
	}
}

func (r *replyReader) think(text string) {
	if text != "" {
		r.thought.WriteString(text)
		r.listener.Thought(text)
	}
}

func (r *replyReader) reply() *llm.Reply {
	m := &llm.Message{
		Role:      llm.Assistant,
		Text:      r.text.String(),
		ToolCalls: r.calls.finished(),
		Reasoning: llm.Reasoning{Text: r.thought.String(), Details: r.details.encode()},
	}
	if r.hasReasoningContent {
		m.Reasoning.Content = new(m.Reasoning.Text)
	}
	switch {
	case r.finish == llm.FinishLength, r.finish == "model_length":
		m.FinishReason = llm.FinishLength
	case r.finish == llm.FinishRefusal:
		m.FinishReason = llm.FinishRefusal
	case len(m.ToolCalls) > 0: // whatever the server said: many say "stop"
		m.FinishReason = llm.FinishToolCalls
	default:
		m.FinishReason = llm.FinishStop
	}
	return &llm.Reply{Message: m, Usage: r.usage}
}
