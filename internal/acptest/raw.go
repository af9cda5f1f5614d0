package acptest

import (
	"crypto/rand"
	"encoding/json"
)

// Messages returns everything that has crossed the connection so far, in order.
func (e *Editor) Messages() Messages { return e.wire.snapshot() }

// AwaitMessage waits for the first message, past or future, that matches.
func (e *Editor) AwaitMessage(what string, match func(Message) bool) Message {
	e.t.Helper()
	var found Messages
	Await(e.t, what, func() bool {
		ended := Closed(e.wire.ended)
		found = e.Messages().Where(match)
		return len(found) > 0 || ended
	})
	if len(found) == 0 {
		e.t.Fatalf("the server's output ended before %s", what)
	}
	return found[0]
}

// SendLine writes a line to the server exactly as given.
func (e *Editor) SendLine(line string) {
	e.t.Helper()
	_, err := e.wire.Write([]byte(line + "\n"))
	must(e.t, err)
}

// Notify sends any notification.
func (e *Editor) Notify(method string, params any) {
	e.t.Helper()
	e.SendLine(string(encode(map[string]any{"jsonrpc": "2.0", "method": method, "params": params})))
}

// Call sends any request and returns the response, which may be an error.
func (e *Editor) Call(method string, params any) Message {
	e.t.Helper()
	id := encode(rand.Text())
	e.SendLine(string(encode(map[string]any{"jsonrpc": "2.0", "id": id, "method": method, "params": params})))
	return e.AwaitMessage("the response to "+method, responseTo(id))
}

func responseTo(id json.RawMessage) func(Message) bool {
	return func(m Message) bool { return m.Response && !m.FromEditor && string(m.ID) == string(id) }
}
