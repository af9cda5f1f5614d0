package scripted

import (
	"encoding/json"
)

// chatCompletions is OpenAI's Chat Completions wire, always streamed.
type chatCompletions struct{}

type chatMessage struct {
	Role      string
	Content   chatContent
	CallID    string `json:"tool_call_id"`
	ToolCalls []struct {
		ID       string
		Function struct{ Name, Arguments string }
	} `json:"tool_calls"`
}

type chatPart struct {
	Text  string
	Image struct{ URL string } `json:"image_url"`
}

// chatContent is a string or a list of parts.
type chatContent []chatPart

func (c *chatContent) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]chatPart)(c))
	}
	*c = make(chatContent, 1)
	return json.Unmarshal(data, &(*c)[0].Text)
}

func (chatCompletions) parse(body []byte) (Request, error) {
	var sent struct {
		Model    string
		Messages []chatMessage
		Tools    []struct{ Function struct{ Name string } }
	}
	err := json.Unmarshal(body, &sent)
	request := Request{Model: sent.Model}
	for _, tool := range sent.Tools {
		request.Tools = append(request.Tools, tool.Function.Name)
	}
	for _, m := range sent.Messages {
		if message := m.message(); m.Role == "system" || m.Role == "developer" {
			request.System += message.Text
		} else {
			request.Messages = append(request.Messages, message)
		}
	}
	return request, err
}

func (m chatMessage) message() Message {
	message := Message{Role: m.Role, CallID: m.CallID}
	for _, part := range m.Content {
		message.Text += part.Text
		if part.Image.URL != "" {
			message.Images = append(message.Images, part.Image.URL)
		}
	}
	for _, call := range m.ToolCalls {
		message.Calls = append(message.Calls, ToolCall{ID: call.ID, Name: call.Function.Name, Args: call.Function.Arguments})
	}
	return message
}

func (chatCompletions) render(step Step) (content []string, ending string) {
	add := func(delta object) { content = append(content, chatChunk(delta, nil)) }
	for _, thought := range step.Thought {
		add(object{"reasoning_content": thought})
	}
	for _, text := range step.Text {
		add(object{"content": text})
	}
	for i, call := range step.Calls {
		function := object{"name": call.Name, "arguments": ""}
		add(object{"tool_calls": []object{{"index": i, "id": call.ID, "type": "function", "function": function}}})
		for _, fragment := range call.fragments() {
			add(object{"tool_calls": []object{{"index": i, "function": object{"arguments": fragment}}}})
		}
	}
	return content, chatChunk(object{}, step.finish()) + chatUsage(step.Usage) + event("[DONE]")
}

func (chatCompletions) failure(step Step) string {
	kind := "invalid_request_error"
	if step.Overloaded {
		kind = "server_error"
	}
	return event(encode(object{"error": object{"type": kind, "message": step.Error}}))
}

func chatChunk(delta object, finish any) string {
	choice := object{"index": 0, "delta": delta, "finish_reason": finish}
	return event(encode(object{"object": "chat.completion.chunk", "choices": []object{choice}}))
}

func chatUsage(usage Usage) string {
	return event(encode(object{"object": "chat.completion.chunk", "choices": []object{}, "usage": object{
		"prompt_tokens":         usage.Input,
		"completion_tokens":     usage.Output,
		"total_tokens":          usage.Input + usage.Output,
		"prompt_tokens_details": object{"cached_tokens": usage.Cached},
	}}))
}
