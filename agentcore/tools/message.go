package tools

import "encoding/json"

// Message is the Tool.Present of a tool whose result explains itself in "message".
func Message(result string) string {
	var fields struct{ Message string }
	_ = json.Unmarshal([]byte(result), &fields) // A result of another shape shows nothing.
	return fields.Message
}
