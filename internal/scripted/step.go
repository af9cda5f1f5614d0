package scripted

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"
)

// Signature signs a step's thought on the wires that sign it.
const Signature = "scripted-signature"

// Step is the model's answer to one request.
type Step struct {
	Thought []string // chunks of reasoning, streamed first
	Text    []string // chunks of the answer
	Calls   []ToolCall
	Finish  string // the finish reason; by default the one that fits
	Usage   Usage  // by default estimated from the sizes of request and answer

	// Error, if set, ends the stream in place of a finish. It blames the request, unless Overloaded is set.
	Error      string
	Overloaded bool

	// Raw replaces the rendered answer. Each element is one flushed write.
	Raw     []string
	Status  int // 200 by default
	Headers map[string]string

	Wait  <-chan struct{} // nothing is sent, not even headers, until this yields
	Delay time.Duration   // between writes
	// Pause, if set, must yield before anything beyond PauseAfter writes is sent. Each
	// chunk of thought or text, each call's name and each argument fragment is a write.
	Pause      <-chan struct{}
	PauseAfter int
	Hang       bool // send the headers and content, then stay silent instead of finishing
	Drop       bool // send the headers and content, then break the connection

	// Compute, if set, makes the step from the request.
	Compute func(Request) Step

	number int // of the request that it answers, to make ids unique
}

// ToolCall is one call that the model makes.
type ToolCall struct {
	ID       string // unique by default
	Name     string
	Args     any // encoded as JSON, except that a string is sent as it is
	Fragment int // characters of the arguments in each chunk; 0 sends them whole
}

// Usage is the token count reported for one request.
type Usage struct{ Input, Output, Cached int }

// Say answers with text, one chunk for each argument.
func Say(chunks ...string) Step { return Step{Text: chunks} }

// Call calls one tool.
func Call(name string, args map[string]any) Step {
	return Step{Calls: []ToolCall{{Name: name, Args: args}}}
}

// Together makes the calls of several steps in one answer.
func Together(steps ...Step) Step {
	var all Step
	for _, step := range steps {
		all.Calls = append(all.Calls, step.Calls...)
	}
	return all
}

// Read calls read_file.
func Read(path string) Step { return Call("read_file", map[string]any{"path": path}) }

// Write calls write_file.
func Write(path, content string) Step {
	return Call("write_file", map[string]any{"path": path, "content": content})
}

// Replace calls patch in replace mode.
func Replace(path, oldText, newText string) Step {
	return Call("patch", map[string]any{"mode": "replace", "path": path, "old_string": oldText, "new_string": newText})
}

// Patch calls patch with a V4A patch.
func Patch(patch string) Step { return Call("patch", map[string]any{"mode": "patch", "patch": patch}) }

// Run calls terminal.
func Run(command string) Step { return Call("terminal", map[string]any{"command": command}) }

// Fail answers with an HTTP status and a provider's error object.
func Fail(status int, message string) Step {
	return Step{
		Status:  status,
		Headers: map[string]string{"Content-Type": "application/json"},
		Raw:     []string{encode(object{"error": object{"message": message}})},
	}
}

// Listing answers with a list of models, each an object with at least an id.
func Listing(models ...map[string]any) Step {
	return Step{Headers: map[string]string{"Content-Type": "application/json"}, Raw: []string{encode(object{"object": "list", "data": models})}}
}

// Events streams each argument as the data of one server-sent event, adding nothing.
func Events(data ...string) Step {
	var step Step
	for _, d := range data {
		step.Raw = append(step.Raw, event(d))
	}
	return step
}

// Silence never answers, not even with headers.
func Silence() Step { return Step{Wait: make(chan struct{})} }

func (s Step) finish() string {
	if len(s.Calls) > 0 {
		return cmp.Or(s.Finish, "tool_calls")
	}
	return cmp.Or(s.Finish, "stop")
}

// fragments returns the call's arguments as the pieces in which they are streamed.
func (c ToolCall) fragments() []string {
	arguments, verbatim := c.Args.(string)
	if !verbatim {
		if arguments = encode(c.Args); arguments == "null" {
			arguments = "{}"
		}
	}
	if c.Fragment <= 0 {
		return []string{arguments}
	}
	var pieces []string
	for piece := range slices.Chunk([]rune(arguments), c.Fragment) {
		pieces = append(pieces, string(piece))
	}
	return pieces
}

type object = map[string]any

// encode panics on a value that JSON cannot hold, which is a mistake in the script.
func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func event(data string) string { return "data: " + data + "\n\n" }
