package agentcore

import (
	"context"
	"slices"

	"hermes-acp/agentcore/event"
	"hermes-acp/agentcore/llm"
)

// askModel gets the model's next reply, trying again if a part can remove the
// cause of a failure. Each part bounds its own attempts.
func (t *turn) askModel(ctx context.Context) (*llm.Message, []*call, error) {
	for {
		messages := len(t.history.messages)
		reply, calls, err := t.callModel(ctx)
		// Text that was shown cannot be taken back, so such a failure stands.
		if err == nil || ctx.Err() != nil || len(t.history.messages) > messages ||
			!slices.ContainsFunc(t.parts, func(p part) bool { return p.recover != nil && p.recover(ctx, t, err) }) {
			return reply, calls, err
		}
	}
}

// callModel makes one model call, shows the reply as it streams and stores it.
func (t *turn) callModel(ctx context.Context) (*llm.Message, []*call, error) {
	model, err := stateOf[*modelTuning](t.Session).tuned(t)
	if err != nil {
		return nil, nil, err
	}
	t.tools = t.toolbox()
	request := &llm.Request{SessionID: t.id, System: t.systemPrompt(model.ContextLength), Tools: t.tools.specs()}
	for _, p := range t.parts {
		if p.beforeRequest == nil {
			continue
		}
		if err := p.beforeRequest(ctx, t, request); err != nil {
			return nil, nil, err
		}
	}
	if request.Messages, err = t.visibleTo(ctx, model); err != nil {
		return nil, nil, err
	}
	stream := &stream{turn: t}
	reply, err := model.Stream(ctx, request, stream)
	if err != nil {
		stream.abandonCalls()
		if reply != nil && reply.Message != nil && reply.Message.Text != "" {
			t.history.add(&reply.Usage, reply.Message)
		}
		return nil, nil, err
	}
	t.history.add(&reply.Usage, reply.Message)
	t.countUsage(reply.Usage, model.ContextLength)
	return reply.Message, stream.calls(reply.Message), nil
}

func (s *Session) countUsage(usage llm.Usage, window int) {
	s.mu.Lock()
	s.usage = s.usage.Plus(usage)
	s.contextUsed = usage.Context()
	meter := event.Usage{Used: s.contextUsed, Size: window}
	if !s.usage.Unpriced {
		meter.CostUSD = s.usage.CostUSD
	}
	s.mu.Unlock()
	if meter.Used > 0 && meter.Size > 0 {
		s.show(meter)
	}
}
