package scripted

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// openAIResponses is OpenAI's Responses wire, always streamed and never stored.
type openAIResponses struct{}

type responsesPart struct {
	Text  string
	Image string `json:"image_url"`
}

func (openAIResponses) parse(body []byte) (Request, error) {
	var sent struct {
		Model, Instructions string
		Tools               []struct{ Name string }
		Input               []struct {
			Type, ID, Role, Name, Arguments string
			CallID                          string `json:"call_id"`
			Content                         []responsesPart
			Output                          json.RawMessage
		}
	}
	err := json.Unmarshal(body, &sent)
	request := Request{Model: sent.Model, System: sent.Instructions}
	for _, tool := range sent.Tools {
		request.Tools = append(request.Tools, tool.Name)
	}
	for _, item := range sent.Input {
		if item.ID != "" {
			err = cmp.Or(err, errors.New("no item was stored under the id "+item.ID))
		}
		message := Message{Role: cmp.Or(item.Role, "assistant")}
		if item.Type == "function_call_output" {
			message.Role, message.CallID = "tool", item.CallID
			if json.Unmarshal(item.Output, &message.Text) != nil {
				err = cmp.Or(err, json.Unmarshal(item.Output, &item.Content))
			}
		}
		// The items of one reply make one message.
		if message.Role != "assistant" || request.Last().Role != "assistant" {
			request.Messages = append(request.Messages, message)
		}
		last := &request.Messages[len(request.Messages)-1]
		for _, part := range item.Content {
			if last.Text += part.Text; part.Image != "" {
				last.Images = append(last.Images, part.Image)
			}
		}
		if item.Type == "function_call" {
			last.Calls = append(last.Calls, ToolCall{ID: item.CallID, Name: item.Name, Args: item.Arguments})
		}
	}
	return request, err
}

func (openAIResponses) render(step Step) (content []string, ending string) {
	out, index, sequence := typedEvents{}, -1, 0
	id := fmt.Sprint("resp_", step.number)
	out.hold("response.created", object{"response": object{"id": id, "object": "response", "status": "in_progress", "error": nil}})
	add := func(item object, deltaType string, pieces []string, field string, whole any) {
		index++
		item["id"] = fmt.Sprintf("item_%d_%d", step.number, index)
		out.hold("response.output_item.added", object{"output_index": index, "item": item})
		if item["type"] == "function_call" {
			out.write()
		}
		for _, piece := range pieces {
			sequence++
			out.hold(deltaType, object{"output_index": index, "item_id": item["id"], "sequence_number": sequence, "delta": piece})
			out.write()
		}
		item[field] = whole
		out.hold("response.output_item.done", object{"output_index": index, "item": item})
	}
	if step.Thought != nil {
		add(object{"type": "reasoning", "encrypted_content": Signature}, "response.reasoning_summary_text.delta", step.Thought,
			"summary", []object{{"type": "summary_text", "text": strings.Join(step.Thought, "")}})
	}
	if step.Text != nil {
		add(object{"type": "message", "role": "assistant", "phase": "final_answer", "content": []object{}}, "response.output_text.delta", step.Text,
			"content", []object{{"type": "output_text", "text": strings.Join(step.Text, "")}})
	}
	for _, call := range step.Calls {
		add(object{"type": "function_call", "call_id": call.ID, "name": call.Name, "arguments": ""}, "response.function_call_arguments.delta", call.fragments(),
			"arguments", strings.Join(call.fragments(), ""))
	}
	status, response := "completed", object{"id": id, "usage": object{
		"input_tokens": step.Usage.Input, "output_tokens": step.Usage.Output, "total_tokens": step.Usage.Input + step.Usage.Output,
		"input_tokens_details": object{"cached_tokens": step.Usage.Cached},
	}}
	if reason := map[string]string{"length": "max_output_tokens", "content_filter": "content_filter"}[step.Finish]; reason != "" {
		status, response["incomplete_details"] = "incomplete", object{"reason": reason}
	}
	response["status"] = status
	out.hold("response."+status, object{"response": response})
	return out.writes, out.held
}

func (openAIResponses) failure(step Step) string {
	code := "invalid_prompt"
	if step.Overloaded {
		code = "server_error"
	}
	return typedEvent("response.failed", object{"response": object{"status": "failed", "error": object{"code": code, "message": step.Error}}})
}
