package agentcore

import (
	"context"
	"strings"
	"time"

	"hermes-acp/agentcore/event"
	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/tools"
)

const (
	// eagerDraftBytes is how far each fragment of a call is read for its path.
	eagerDraftBytes = 1 << 10
	// maxDraftBytes ends the preview of a call, which is sent whole each time.
	maxDraftBytes = 64 << 10
)

// askModel makes one model call, shows the reply as it streams and stores it.
func (t *turn) askModel(ctx context.Context) (*llm.Message, []*call, error) {
	model, err := t.model()
	if err != nil {
		return nil, nil, err
	}
	request := &llm.Request{SessionID: t.id, System: t.system, Tools: t.tools.specs(), Messages: t.history.messages}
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
	meter := event.Usage{Used: s.contextUsed, Size: window, CostUSD: s.usage.CostUSD}
	s.mu.Unlock()
	if meter.Used > 0 && meter.Size > 0 {
		s.show(meter)
	}
}

// stream shows a reply while the model writes it.
type stream struct {
	turn   *turn
	drafts map[int]*draft
}

type draft struct {
	card      *card
	arguments strings.Builder
	located   bool
}

func (s *stream) Text(delta string)    { s.turn.show(event.Text(delta)) }
func (s *stream) Thought(delta string) { s.turn.show(event.Thought(delta)) }

func (s *stream) Call(index int, name string) {
	if s.drafts == nil {
		s.drafts = map[int]*draft{}
	}
	s.drafts[index] = &draft{card: s.turn.announce(name, s.turn.tools.find(name))}
}

func (s *stream) Arguments(index int, delta string) {
	d := s.drafts[index]
	if d == nil || d.card.tool == nil || d.arguments.Len()+len(delta) > maxDraftBytes {
		return
	}
	d.arguments.WriteString(delta)
	sofar := d.arguments.String()
	if !d.located && d.arguments.Len()-len(delta) < eagerDraftBytes {
		if described := d.card.describe(tools.ParseDraft(sofar)); len(described.Locations) > 0 {
			d.located = true
			d.card.update(func(c *event.ToolCall) { c.Card = described })
			return
		}
	}
	d.card.updateSoon(func(c *event.ToolCall) { c.Card = d.card.describe(tools.ParseDraft(sofar)) })
}

func (s *stream) Retry(cause error, wait time.Duration) {
	s.abandonCalls()
	s.turn.inform("%s. Trying again in %s.", strings.TrimSuffix(cause.Error(), "."), wait.Round(100*time.Millisecond))
}

func (s *stream) abandonCalls() {
	for _, d := range s.drafts {
		d.card.finish(event.Failed, "Not run: the model's reply was interrupted.")
	}
	s.drafts = nil
}

// calls pairs the finished reply's calls with the cards already on screen.
func (s *stream) calls(reply *llm.Message) []*call {
	calls := make([]*call, len(reply.ToolCalls))
	for i, request := range reply.ToolCalls {
		if s.drafts[i] == nil {
			s.Call(i, request.Name)
		}
		calls[i] = &call{turn: s.turn, request: request, card: s.drafts[i].card}
		delete(s.drafts, i)
	}
	s.abandonCalls()
	return calls
}
