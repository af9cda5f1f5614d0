package acp

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/sourcegraph/jsonrpc2"

	"hermes-acp/agentcore"
)

// request is one incoming request or notification.
type request struct {
	*server
	id     jsonrpc2.ID
	ctx    context.Context
	cancel context.CancelFunc
	// yield lets the next message be read. It is called for an unordered
	// method at once, and for an ordered one when it says so or has replied.
	yield func()
	// afterReply, if a handler sets it, runs once the reply is written.
	afterReply func()
}

type method struct {
	run     func(*request, json.RawMessage) (any, error)
	ordered bool
}

var methods = map[string]method{}

// declare adds a method whose handler may wait. Call it from init.
func declare[Params, Result any](name string, handler func(*request, Params) (Result, error)) {
	methods[name] = method{run: func(r *request, raw json.RawMessage) (any, error) {
		var params Params
		err := json.Unmarshal(raw, &params)
		if checked, ok := any(&params).(interface{ Validate() error }); ok && err == nil {
			err = checked.Validate()
		}
		if err != nil {
			return nil, fmt.Errorf("%w: the parameters of %s: %w", agentcore.ErrBadRequest, name, err)
		}
		return handler(r, params)
	}}
}

// declareOrdered adds a method that takes effect before any later message.
// Its handler must call yield before it waits for anything.
func declareOrdered[Params, Result any](name string, handler func(*request, Params) (Result, error)) {
	declare(name, handler)
	methods[name] = method{run: methods[name].run, ordered: true}
}

// empty is the result of a method that has nothing to say.
type empty struct{}

func init() {
	declareOrdered(sdk.ProtocolMethodCancelRequest, func(r *request, params struct{ RequestID json.RawMessage }) (empty, error) {
		var id jsonrpc2.ID
		var number int64
		if json.Unmarshal(params.RequestID, &number) == nil {
			id.Num = uint64(number)
		} else if err := json.Unmarshal(params.RequestID, &id); err != nil {
			return empty{}, err
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		if cancel := r.inFlight[id]; cancel != nil {
			cancel()
		}
		return empty{}, nil
	})
}

// Handle implements [jsonrpc2.Handler]. It is called in wire order, so a
// cancel cannot overtake the request that it is meant for.
func (s *server) Handle(_ context.Context, _ *jsonrpc2.Conn, message *jsonrpc2.Request) {
	<-s.ready
	yielded := make(chan struct{})
	r := &request{server: s, id: message.ID, yield: sync.OnceFunc(func() { close(yielded) })}
	r.ctx, r.cancel = context.WithCancel(s.ctx)
	s.mu.Lock()
	if s.closed {
		s.mu.Unlock()
		return
	}
	if !message.Notif {
		s.inFlight[message.ID] = r.cancel
	}
	s.handlers.Go(func() { r.serve(message) })
	s.mu.Unlock()
	if methods[message.Method].ordered {
		<-yielded
	}
}

func (r *request) serve(message *jsonrpc2.Request) {
	defer r.yield()
	defer r.cancel()
	result, err := r.run(message)
	if !message.Notif {
		r.mu.Lock()
		delete(r.inFlight, message.ID)
		r.mu.Unlock()
		r.reply(message.ID, result, err)
	} else if err != nil {
		slog.Debug("a notification failed", "method", message.Method, "cause", err)
	}
	if r.afterReply != nil {
		r.afterReply()
	}
}

func (r *request) run(message *jsonrpc2.Request) (result any, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			slog.Error("a request crashed", "method", message.Method, "fault", fault, "stack", string(debug.Stack()))
			debug.PrintStack()
			err = fmt.Errorf("%s hit a bug in hermes-acp (%v). The log has the details", message.Method, fault)
		}
	}()
	m, known := methods[message.Method]
	if !known {
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: fmt.Sprintf("Method not found: %s", message.Method)}
	}
	params := json.RawMessage("{}")
	if message.Params != nil && string(*message.Params) != "null" {
		params = *message.Params
	}
	return m.run(r, params)
}

func (s *server) reply(id jsonrpc2.ID, result any, err error) {
	reply := outgoing{ID: wireID(id), Result: result}
	if err == nil {
		err = s.stream.send(reply)
	}
	if err != nil {
		reply.Result, reply.Error = nil, toClientError(err)
		_ = s.stream.send(reply) // A broken output ends the server.
	}
}

// wireID returns an id as the client wrote it. The library would print a negative one as unsigned.
func wireID(id jsonrpc2.ID) any {
	if id.IsString {
		return id.Str
	}
	return int64(id.Num)
}
