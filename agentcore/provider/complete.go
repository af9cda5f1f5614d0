package provider

import (
	"context"
	"errors"
	"fmt"
	"time"

	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/provider/wire"
)

// limit is a time-out and the setting that it comes from. Zero is none.
type limit struct {
	time    time.Duration
	setting string
}

func (l limit) exceeded(e *wire.Endpoint, did string) error {
	failure := e.Fail(wire.Stalled, fmt.Sprintf("%s %s", did, l.time))
	failure.Fix = "If the model is only slow, raise " + l.setting + " in config.yaml."
	return failure
}

// Complete returns a whole reply, within the time-outs of the model's task.
func (m *Model) Complete(ctx context.Context, request *llm.Request) (*llm.Reply, error) {
	reply, err := m.completeInTime(ctx, request)
	if _, down := Outage(err); !down || m.fallbacks == nil {
		return reply, err
	}
	for _, fallback := range m.fallbacks() {
		fallback.budget, fallback.pause, fallback.endpoint.Effort = m.budget, m.pause, m.endpoint.Effort
		if reply, err := fallback.completeInTime(ctx, request); err == nil || ctx.Err() != nil {
			return reply, err
		}
	}
	return nil, err
}

func (m *Model) completeInTime(ctx context.Context, request *llm.Request) (*llm.Reply, error) {
	if m.budget.time > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, m.budget.time, m.budget.exceeded(&m.endpoint, "did not finish in"))
		defer cancel()
	}
	reply, err := m.Stream(ctx, request, unheard{})
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if err != nil {
		return nil, err
	}
	return reply, nil
}

type unheard struct{}

func (unheard) Text(string)                {}
func (unheard) Thought(string)             {}
func (unheard) Call(int, string)           {}
func (unheard) Arguments(int, string)      {}
func (unheard) Retry(error, time.Duration) {}

// sendWatched ends an auxiliary task's attempt when its output stops, whatever
// keep-alives arrive. Until the output starts, only the budget limits a local server.
func (m *Model) sendWatched(ctx context.Context, e *wire.Endpoint, request *llm.Request, listener llm.Listener) (*llm.Reply, error) {
	if m.pause.time == 0 {
		return m.protocol.send(ctx, e, request, listener)
	}
	first := e.Idle
	if e.Idle = maxIdleSeconds * time.Second; m.isLocal() {
		first = e.Idle
	}
	watched, cancel := context.WithCancel(ctx)
	defer cancel()
	watch := &progressWatch{Listener: listener, timer: time.AfterFunc(first, cancel), pause: m.pause.time}
	defer watch.timer.Stop()
	reply, err := m.protocol.send(watched, e, request, watch)
	switch {
	case err == nil || ctx.Err() != nil || watched.Err() == nil:
		return reply, err
	case watch.started:
		return nil, m.pause.exceeded(e, "stalled: no new output for")
	}
	return nil, e.Fail(wire.Stalled, fmt.Sprintf("gave no output for %s", first))
}

type progressWatch struct {
	llm.Listener
	timer   *time.Timer
	pause   time.Duration
	started bool
}

func (w *progressWatch) progress() {
	w.started = true
	w.timer.Reset(w.pause)
}

func (w *progressWatch) Text(delta string) {
	w.progress()
	w.Listener.Text(delta)
}

func (w *progressWatch) Thought(delta string) {
	w.progress()
	w.Listener.Thought(delta)
}
