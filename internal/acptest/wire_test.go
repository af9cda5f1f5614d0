package acptest

import (
	"io"
	"testing"

	"github.com/coder/acp-go-sdk"
)

func update(body string) string {
	return `{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"s","update":` + body + `}}`
}

// openWire returns a wire on which a prompt with id 1 awaits its response.
func openWire(t *testing.T) *wire {
	schemas, err := loadSchemas()
	must(t, err)
	w := newWire(io.Discard, schemas, acp.ClientCapabilities{Fs: acp.FileSystemCapabilities{ReadTextFile: true}})
	_, err = w.Write([]byte(`{"jsonrpc":"2.0","id":1,"method":"session/prompt","params":{"sessionId":"s"}}`))
	must(t, err)
	return w
}

func TestTheWireAcceptsOnlyValidMessages(t *testing.T) {
	for line, valid := range map[string]bool{
		`{"jsonrpc":"2.0","id":1,"result":{"stopReason":"end_turn"}}`:                                                 true,
		`{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"Parse error"}}`:                                 true,
		`{"jsonrpc":"2.0","method":"_hermes/anything","params":{"x":1}}`:                                              true,
		`{"jsonrpc":"2.0","method":"$/cancel_request","params":{"requestId":3}}`:                                      true,
		`{"jsonrpc":"2.0","id":0,"method":"fs/read_text_file","params":{"sessionId":"s","path":"/a"}}`:                true,
		update(`{"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":"Hi"}}`):                       true,
		update(`{"sessionUpdate":"agent_message_chunk","content":{"type":"text"}}`):                                   false,
		update(`{"sessionUpdate":"tool_call","toolCallId":"c"}`):                                                      false,
		update(`{"sessionUpdate":"prompt_suggestions_update","suggestions":[]}`):                                      false,
		update(`{"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":"` + "\xff" + `"}}`):           false,
		`{"jsonrpc":"2.0","id":0,"method":"fs/write_text_file","params":{"sessionId":"s","path":"/a","content":"x"}}`: false,
		`{"jsonrpc":"2.0","id":1,"result":{"stopReason":"tired"}}`:                                                    false,
		`{"jsonrpc":"2.0","id":1,"result":null}`:                                                                      false,
		`{"jsonrpc":"2.0","id":2,"result":{"stopReason":"end_turn"}}`:                                                 false,
		`{"jsonrpc":"2.0","id":1,"error":{"code":-32603}}`:                                                            false,
		`{"jsonrpc":"2.0","method":"session/made_up"}`:                                                                false,
		`{"id":1,"result":{"stopReason":"end_turn"}}`:                                                                 false,
		"Welcome!": false,
		"\n":       false,
	} {
		w := openWire(t)
		w.accept(line)
		if err := w.err(); (err == nil) != valid {
			t.Errorf("%s: valid should be %t, but the fault is %v", line, valid, err)
		}
	}
}

func TestToolCallUpdatesReplaceOnlyTheFieldsThatTheyHave(t *testing.T) {
	w := openWire(t)
	w.accept(update(`{"sessionUpdate":"tool_call","toolCallId":"c","title":"Edit","kind":"edit","locations":[{"path":"/a"}],
		"content":[{"type":"content","content":{"type":"text","text":"draft"}}]}`))
	w.accept(update(`{"sessionUpdate":"tool_call_update","toolCallId":"c","content":[{"type":"diff","path":"/a","oldText":"x","newText":"y"}]}`))
	w.accept(update(`{"sessionUpdate":"tool_call_update","toolCallId":"c","status":"completed"}`))
	must(t, w.err())
	Equal(t, "the calls", w.snapshot().Calls(), []ToolCall{{
		ID: "c", Title: "Edit", Kind: "edit", Status: "completed", Announced: 1,
		Paths: []string{"/a"}, Diffs: []Diff{{Path: "/a", Old: "x", New: "y"}},
	}})
}
