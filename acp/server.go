// Package acp serves the agent over the Agent Client Protocol, version 1.
// It is the only package that knows ACP's types.
package acp

import (
	"context"
	"io"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/sourcegraph/jsonrpc2"

	"hermes-acp/agentcore"
)

// lastReplies is how long requests get to finish once the editor has left.
const lastReplies = time.Second

// server is one connection to an editor.
type server struct {
	agent  *agentcore.Agent
	stream *lineStream
	conn   *jsonrpc2.Conn
	// ready is closed once conn is set.
	ready chan struct{}
	// ctx is the parent of every request; turns ends with the connection.
	ctx, turns context.Context
	// capabilities are the client's, from initialize.
	capabilities atomic.Pointer[sdk.ClientCapabilities]
	watching     sync.Once
	lastCallID   atomic.Uint64

	mu       sync.Mutex
	inFlight map[jsonrpc2.ID]context.CancelFunc
	handlers sync.WaitGroup
	closed   bool
}

// Serve answers an editor until its input ends, its output breaks or ctx ends.
// Running turns are cancelled then; the caller closes the agent to save them.
func Serve(ctx context.Context, agent *agentcore.Agent, in io.Reader, out io.Writer) {
	turns, hangUp := context.WithCancel(ctx)
	defer hangUp()
	s := &server{
		agent: agent, stream: newLineStream(in, out, hangUp), ready: make(chan struct{}),
		ctx: context.WithoutCancel(ctx), turns: turns, inFlight: map[jsonrpc2.ID]context.CancelFunc{},
	}
	s.capabilities.Store(&sdk.ClientCapabilities{})
	s.conn = jsonrpc2.NewConn(turns, s.stream, s, jsonrpc2.SetLogger(slog.NewLogLogger(slog.Default().Handler(), slog.LevelDebug)))
	close(s.ready)
	<-s.conn.DisconnectNotify()
	hangUp()
	s.awaitHandlers()
}

func (s *server) awaitHandlers() {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	done := make(chan struct{})
	go func() {
		s.handlers.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(lastReplies):
	}
}

// notify sends a notification. A broken output ends the server by itself.
func (s *server) notify(method string, params any) {
	if err := s.stream.send(outgoing{Method: method, Params: params}); err != nil {
		slog.Debug("a notification was not sent", "method", method, "cause", err)
	}
}

// call sends a request to the editor, and withdraws it if ctx ends first.
func (s *server) call(ctx context.Context, method string, params, result any) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	id := s.lastCallID.Add(1)
	err := s.conn.Call(ctx, method, params, result, jsonrpc2.PickID(jsonrpc2.ID{Num: id}))
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		s.notify(sdk.ProtocolMethodCancelRequest, map[string]uint64{"requestId": id})
		return ctx.Err()
	}
	return fromClientError(err)
}
