package provider

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/provider/wire"
)

const (
	firstBackoff = time.Second
	maxBackoff   = 30 * time.Second
)

// IsContextTooLong reports whether a request failed because it did not fit the
// model's window, so that a shorter one may succeed.
func IsContextTooLong(err error) bool {
	var failure *wire.Error
	return errors.As(err, &failure) && failure.Kind == wire.ContextTooLong
}

// Stream asks the model, and asks again after a failure that may pass. The
// reply's text is exactly what the listener was given. On an error the reply
// holds that text and no tool calls, or is nil if there was none.
func (m *Model) Stream(ctx context.Context, request *llm.Request, listener llm.Listener) (*llm.Reply, error) {
	relay := &relay{Listener: listener}
	for attempt := 1; ; attempt++ {
		reply, err := m.attempt(ctx, request, relay)
		if err == nil {
			return reply, nil
		}
		var failure *wire.Error
		if !errors.As(err, &failure) || !failure.Temporary() {
			return relay.partial(), err
		}
		if attempt >= m.attempts {
			return relay.partial(), gaveUp(failure, attempt)
		}
		wait := waitBefore(attempt, failure)
		listener.Retry(errors.New(failure.Cause), wait)
		select {
		case <-ctx.Done():
			return relay.partial(), ctx.Err()
		case <-time.After(wait):
		}
	}
}

func (m *Model) attempt(ctx context.Context, request *llm.Request, relay *relay) (*llm.Reply, error) {
	reply, err := m.send(ctx, &m.endpoint, relay.resume(request), relay)
	if err != nil {
		return nil, err
	}
	message := reply.Message
	message.Time = time.Now()
	message.Text, message.Reasoning.Text = relay.text.shown.String(), relay.thought.shown.String()
	if message.FinishReason == llm.FinishStop && strings.TrimSpace(message.Text) == "" {
		return nil, m.endpoint.Fail(wire.Unavailable, "sent an empty reply")
	}
	return reply, nil
}

func waitBefore(attempt int, failure *wire.Error) time.Duration {
	if failure.RetryAfter != nil {
		return *failure.RetryAfter
	}
	limit := min(firstBackoff<<min(attempt-1, 10), maxBackoff)
	return limit - rand.N(limit/4) // so that sessions do not return in step
}

func gaveUp(failure *wire.Error, attempts int) error {
	if attempts > 1 {
		failure.Cause += fmt.Sprintf(" It was asked %d times.", attempts)
	}
	return failure
}
