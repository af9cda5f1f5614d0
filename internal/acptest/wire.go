package acptest

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/coder/acp-go-sdk"
)

// wire sits between the SDK's client and the server. It records both directions in
// order and checks everything that the server writes.
type wire struct {
	schemas *schemas
	offered map[string]bool // the requests that the server may make
	ended   chan struct{}   // closed at the end of the server's output

	sending sync.Mutex
	input   io.Writer

	mu       sync.Mutex
	messages Messages
	open     map[requestKey]Message // requests that await their response
	faults   []error
}

type requestKey struct {
	fromEditor bool
	id         string
}

func newWire(input io.Writer, s *schemas, capabilities acp.ClientCapabilities) *wire {
	return &wire{
		schemas: s, input: input, ended: make(chan struct{}), open: map[requestKey]Message{},
		offered: map[string]bool{
			acp.ClientMethodElicitationCreate: capabilities.Elicitation != nil,
			"_hermes/unsaved":                 capabilities.Meta["hermes"] != nil,
			"_hermes/diagnostics":             capabilities.Meta["hermes"] != nil,
			"session/request_permission":      true,
			"fs/read_text_file":               capabilities.Fs.ReadTextFile,
			"fs/write_text_file":              capabilities.Fs.WriteTextFile,
		},
	}
}

// Write sends one line to the server.
func (w *wire) Write(line []byte) (int, error) {
	w.sending.Lock()
	defer w.sending.Unlock()
	message, _ := parseMessage(string(line)) // tests send broken lines on purpose
	message.FromEditor = true
	w.record(message)
	return w.input.Write(line)
}

// receive reads the server's output to its end, passing requests and responses on to
// the SDK. Notifications are only recorded: the SDK hangs up when over 1,024 are waiting.
func (w *wire) receive(output io.Reader, client io.WriteCloser) {
	defer close(w.ended)
	defer func() { _ = client.Close() }()
	lines := bufio.NewReader(output)
	for {
		line, err := lines.ReadString('\n')
		if err != nil {
			if line != "" && !strings.HasPrefix(line, "{") { // a kill may cut a message short
				w.fault(errors.New("not a message"), line)
			}
			return
		}
		if w.accept(line) {
			_, _ = io.WriteString(client, line) // the SDK reads for as long as we write
		}
	}
}

// accept records and checks a line from the server, and reports whether the SDK should get it.
func (w *wire) accept(line string) bool {
	message, err := parseMessage(line)
	if err != nil {
		w.fault(err, line)
		return false
	}
	message = w.record(message)
	if message.Response && message.Method == "" && message.Error == nil {
		w.fault(errors.New("a result for no open request"), line)
	} else if err := w.schemas.check(message); err != nil {
		w.fault(err, line)
	}
	if message.ID != nil && !message.Response && !w.offered[message.Method] {
		w.fault(errors.New("the editor did not offer this method"), line)
		refusal := map[string]any{"jsonrpc": "2.0", "id": message.ID, "error": acp.NewMethodNotFound(message.Method)}
		go func() { _, _ = w.Write(append(encode(refusal), '\n')) }()
		return false
	}
	return message.ID != nil
}

// record adds a message, giving a response the method and session of its request.
func (w *wire) record(m Message) Message {
	w.mu.Lock()
	defer w.mu.Unlock()
	m.Index = len(w.messages)
	if m.Response {
		key := requestKey{!m.FromEditor, string(m.ID)}
		m.Method, m.Session = w.open[key].Method, w.open[key].Session
		delete(w.open, key)
	} else if m.ID != nil {
		w.open[requestKey{m.FromEditor, string(m.ID)}] = m
	}
	w.messages = append(w.messages, m)
	return m
}

func (w *wire) fault(cause error, line string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.faults = append(w.faults, fmt.Errorf("%.1500s\n\tin %.500q", cause.Error(), line))
}

func (w *wire) err() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return errors.Join(w.faults[:min(len(w.faults), 5)]...)
}

func (w *wire) snapshot() Messages {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clip(w.messages)
}

func parseMessage(line string) (Message, error) {
	var envelope struct {
		JSONRPC, Method    string
		ID, Params, Result json.RawMessage
		Error              *acp.RequestError
	}
	err := json.Unmarshal([]byte(line), &envelope)
	m := Message{
		Line: line, ID: envelope.ID, Method: envelope.Method, Params: envelope.Params,
		Result: envelope.Result, Error: envelope.Error, Response: envelope.Result != nil || envelope.Error != nil,
	}
	switch {
	case err != nil:
		return m, fmt.Errorf("not a message: %w", err)
	case !utf8.ValidString(line):
		return m, errors.New("not UTF-8")
	case envelope.JSONRPC != "2.0", m.Response == (m.Method != ""), m.Response && m.ID == nil, m.Result != nil && m.Error != nil:
		return m, errors.New("not a JSON-RPC 2.0 message")
	}
	return m, m.decodeParams()
}

func (m *Message) decodeParams() error {
	var params struct {
		SessionID acp.SessionId
		Update    struct{ SessionUpdate string }
	}
	_ = json.Unmarshal(m.Params, &params) // other shapes are the schema's to judge
	m.Session, m.Kind = params.SessionID, params.Update.SessionUpdate
	if m.Method != "session/update" {
		return nil
	}
	var notification acp.SessionNotification
	err := json.Unmarshal(m.Params, &notification)
	m.Update = notification.Update
	return err
}

// encode panics on a value that JSON cannot hold, which is a mistake in the test.
func encode(value any) json.RawMessage {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}
