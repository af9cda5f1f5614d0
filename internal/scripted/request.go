package scripted

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// Request is what the model was sent, in a form that is the same for every wire.
type Request struct {
	Header   http.Header
	Body     string // exactly as received
	Model    string
	System   string
	Tools    []string  // the names of the tools on offer
	Messages []Message // without the system prompt
	// Done is closed once the answer is complete or the client has hung up.
	Done <-chan struct{}
}

// Message is one entry of the history.
type Message struct {
	Role   string // user, assistant or tool
	Text   string
	Images []string   // URLs
	Calls  []ToolCall // Args is the JSON text
	CallID string     // the call that a tool message answers
}

// Last returns the newest message.
func (r Request) Last() Message {
	if len(r.Messages) == 0 {
		return Message{}
	}
	return r.Messages[len(r.Messages)-1]
}

// Texts returns the text of each message with the given role, oldest first.
func (r Request) Texts(role string) []string {
	var texts []string
	for _, message := range r.Messages {
		if message.Role == role {
			texts = append(texts, message.Text)
		}
	}
	return texts
}

// Results returns every tool result in the history, oldest first.
func (r Request) Results() []Result {
	var results []Result
	for _, text := range r.Texts("tool") {
		results = append(results, Result(text))
	}
	return results
}

// Result is the text of a tool result, normally a JSON object.
type Result string

// Field returns a member of the result: a string's value, other values as JSON,
// and "" for one that is null or missing.
func (r Result) Field(name string) string {
	var fields map[string]json.RawMessage
	if json.NewDecoder(strings.NewReader(string(r))).Decode(&fields) != nil {
		return ""
	}
	var text string
	if json.Unmarshal(fields[name], &text) != nil {
		return string(fields[name])
	}
	return text
}

// validate refuses the histories that real providers refuse.
func (r Request) validate() error {
	if len(r.Messages) == 0 {
		return errors.New("there are no messages")
	}
	var open []string
	for i, message := range r.Messages {
		if message.Role == "tool" {
			at := slices.Index(open, message.CallID)
			if at < 0 {
				return fmt.Errorf("message %d answers %q, which is not an open tool call", i, message.CallID)
			}
			open = slices.Delete(open, at, at+1)
			continue
		}
		if len(open) > 0 {
			break
		}
		if message.Role == "assistant" && message.Text == "" && len(message.Calls) == 0 {
			return fmt.Errorf("message %d is an empty assistant message", i)
		}
		for _, call := range message.Calls {
			if arguments, _ := call.Args.(string); !json.Valid([]byte(arguments)) {
				return fmt.Errorf("the arguments of tool call %q are not valid JSON", call.ID)
			}
			if call.ID == "" || slices.Contains(open, call.ID) {
				return fmt.Errorf("message %d has a tool call whose id %q is empty or repeated", i, call.ID)
			}
			open = append(open, call.ID)
		}
	}
	if len(open) > 0 {
		return fmt.Errorf("tool calls %q have no result", open)
	}
	return nil
}
