package acp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"sync"

	"github.com/sourcegraph/jsonrpc2"
)

// maxMessageBytes is the limit of the official TypeScript SDK.
const maxMessageBytes = 32 << 20

// lineStream carries one JSON-RPC message a line. Unlike jsonrpc2's own
// streams, it answers a bad line and carries on.
type lineStream struct {
	in *bufio.Reader

	mu  sync.Mutex
	out *json.Encoder
	// broken is called when the output can no longer be written.
	broken func()
}

func newLineStream(in io.Reader, out io.Writer, broken func()) *lineStream {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return &lineStream{in: bufio.NewReaderSize(in, 64<<10), out: encoder, broken: broken}
}

// ReadObject implements [jsonrpc2.ObjectStream].
func (s *lineStream) ReadObject(message any) error {
	for {
		line, tooLong, err := s.readLine()
		if tooLong {
			s.reject(nil, jsonrpc2.CodeInvalidRequest, fmt.Sprintf("The message is over %d MB. Send less at once.", maxMessageBytes>>20))
		} else if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) > 0 && s.decode(line, message) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

func (s *lineStream) readLine() (line []byte, tooLong bool, err error) {
	for {
		piece, err := s.in.ReadSlice('\n')
		if tooLong = tooLong || len(line)+len(piece) > maxMessageBytes; !tooLong {
			line = append(line, piece...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, tooLong, err
		}
	}
}

// decode fills message from a line, or answers the line with an error.
func (s *lineStream) decode(line []byte, message any) bool {
	var envelope struct {
		ID     json.RawMessage `json:"id"`
		Method *string         `json:"method"`
	}
	err := json.Unmarshal(line, &envelope)
	if _, broken := errors.AsType[*json.SyntaxError](err); broken {
		s.reject(nil, jsonrpc2.CodeParseError, "The line is not valid JSON: "+err.Error())
		return false
	}
	if err == nil && string(envelope.ID) == "null" && envelope.Method == nil {
		return false // The client's own complaint about a line of ours.
	}
	if err != nil || !validID(envelope.ID) {
		s.reject(nil, jsonrpc2.CodeInvalidRequest, "Send one JSON-RPC object a line, with a string or whole number as its id.")
		return false
	}
	if err := json.Unmarshal(line, message); err != nil {
		s.reject(envelope.ID, jsonrpc2.CodeInvalidRequest, "The message is neither a request nor a response.")
		return false
	}
	return true
}

func validID(id json.RawMessage) bool {
	_, err := strconv.ParseInt(string(id), 10, 64)
	return id == nil || id[0] == '"' || err == nil
}

// WriteObject implements [jsonrpc2.ObjectStream].
func (s *lineStream) WriteObject(message any) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.out.Encode(message)
	if _, ours := errors.AsType[*json.MarshalerError](err); err != nil && !ours {
		s.broken()
	}
	return err
}

// Close implements [jsonrpc2.ObjectStream]. The output stays open for the
// replies still owed at the end of input.
func (s *lineStream) Close() error { return nil }

// outgoing is a reply or notification. These bypass [jsonrpc2.Conn], which
// drops them once input has ended, and cannot write a negative id.
type outgoing struct {
	Version string          `json:"jsonrpc"`
	ID      any             `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  any             `json:"params,omitempty"`
	Result  any             `json:"result,omitempty"`
	Error   *jsonrpc2.Error `json:"error,omitempty"`
}

func (s *lineStream) send(message outgoing) error {
	message.Version = "2.0"
	return s.WriteObject(message)
}

func (s *lineStream) reject(id json.RawMessage, code int64, text string) {
	_ = s.send(outgoing{ID: id, Error: &jsonrpc2.Error{Code: code, Message: text}}) // A broken output ends the server.
}
