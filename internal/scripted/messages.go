package scripted

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
)

// anthropicMessages is Anthropic's Messages wire, always streamed.
type anthropicMessages struct{}

type anthropicBlock struct {
	Type, Text, ID, Name string
	Input                json.RawMessage
	ToolUseID            string `json:"tool_use_id"`
	Content              []anthropicBlock
	Source               struct {
		MediaType string `json:"media_type"`
		Data      string
	}
}

func (anthropicMessages) parse(body []byte) (Request, error) {
	var sent struct {
		Model     string
		MaxTokens int `json:"max_tokens"`
		System    []anthropicBlock
		Tools     []struct{ Name string }
		Messages  []struct {
			Role    string
			Content []anthropicBlock
		}
	}
	err := json.Unmarshal(body, &sent)
	request := Request{Model: sent.Model, System: anthropicMessage("system", sent.System).Text}
	for _, tool := range sent.Tools {
		request.Tools = append(request.Tools, tool.Name)
	}
	if sent.MaxTokens <= 0 || strings.Count(string(body), `"cache_control":{`) > 4 {
		err = cmp.Or(err, fmt.Errorf("max_tokens is %d, or there are more than four cache marks", sent.MaxTokens))
	}
	ids := map[string]bool{}
	for i, m := range sent.Messages {
		for _, block := range m.Content {
			if block.Type == "text" && strings.TrimSpace(block.Text) == "" || block.Type == "tool_use" && ids[block.ID] {
				err = cmp.Or(err, fmt.Errorf("message %d has blank text or a tool_use id that was used before", i))
			}
			ids[block.ID] = true
		}
		request.Messages = append(request.Messages, anthropicTurn(m.Role, m.Content)...)
	}
	return request, err
}

// anthropicTurn splits a user's turn into the results and prompts that were joined in it.
func anthropicTurn(role string, blocks []anthropicBlock) (messages []Message) {
	if role == "assistant" {
		return []Message{anthropicMessage(role, blocks)}
	}
	for len(blocks) > 0 {
		n := 1
		for n < len(blocks) && blocks[n].Type == "image" && blocks[0].Type != "tool_result" {
			n++
		}
		message := anthropicMessage(role, blocks[:n])
		if blocks[0].Type == "tool_result" {
			message = anthropicMessage("tool", blocks[0].Content)
			message.CallID = blocks[0].ToolUseID
		}
		messages, blocks = append(messages, message), blocks[n:]
	}
	return messages
}

func anthropicMessage(role string, blocks []anthropicBlock) Message {
	message := Message{Role: role}
	for _, block := range blocks {
		message.Text += block.Text
		switch block.Type {
		case "image":
			message.Images = append(message.Images, "data:"+block.Source.MediaType+";base64,"+block.Source.Data)
		case "tool_use":
			message.Calls = append(message.Calls, ToolCall{ID: block.ID, Name: block.Name, Args: string(block.Input)})
		}
	}
	return message
}

func (anthropicMessages) render(step Step) (content []string, ending string) {
	usage := object{"input_tokens": step.Usage.Input - step.Usage.Cached, "cache_read_input_tokens": step.Usage.Cached, "output_tokens": 1}
	out, index := typedEvents{}, -1
	out.hold("message_start", object{"message": object{
		"id": fmt.Sprint("msg_", step.number), "model": Name, "type": "message", "role": "assistant", "content": []object{}, "usage": usage,
	}})
	block := func(start object, deltaType, field string, pieces []string) {
		index++
		out.hold("content_block_start", object{"index": index, "content_block": start})
		if start["type"] == "tool_use" {
			out.write()
		}
		for _, piece := range pieces {
			out.hold("content_block_delta", object{"index": index, "delta": object{"type": deltaType, field: piece}})
			out.write()
		}
		if start["type"] == "thinking" {
			out.hold("content_block_delta", object{"index": index, "delta": object{"type": "signature_delta", "signature": Signature}})
		}
		out.hold("content_block_stop", object{"index": index})
	}
	if step.Thought != nil {
		block(object{"type": "thinking", "thinking": "", "signature": ""}, "thinking_delta", "thinking", step.Thought)
	}
	if step.Text != nil {
		block(object{"type": "text", "text": ""}, "text_delta", "text", step.Text)
	}
	for _, call := range step.Calls {
		block(object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": object{}}, "input_json_delta", "partial_json", call.fragments())
	}
	reasons := map[string]string{"stop": "end_turn", "tool_calls": "tool_use", "length": "max_tokens", "content_filter": "refusal"}
	out.hold("message_delta", object{"delta": object{"stop_reason": reasons[step.finish()]}, "usage": object{"output_tokens": step.Usage.Output}})
	out.hold("message_stop", object{})
	return out.writes, out.held
}

func (anthropicMessages) failure(step Step) string {
	kind := "invalid_request_error"
	if step.Overloaded {
		kind = "overloaded_error"
	}
	return typedEvent("error", object{"error": object{"type": kind, "message": step.Error}})
}

// typedEvents gathers events into writes, so that each write has one piece of content.
type typedEvents struct {
	writes []string
	held   string
}

func (e *typedEvents) hold(kind string, fields object) { e.held += typedEvent(kind, fields) }

func (e *typedEvents) write() { e.writes, e.held = append(e.writes, e.held), "" }

func typedEvent(kind string, fields object) string {
	fields["type"] = kind
	return "event: " + kind + "\n" + event(encode(fields))
}
