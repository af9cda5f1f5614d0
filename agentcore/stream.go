package agentcore

import (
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
	when := "now"
	if wait > 0 {
		when = "in " + wait.Round(100*time.Millisecond).String()
	}
	if wait >= time.Minute {
		when += ", at " + time.Now().Add(wait).Format(time.TimeOnly)
	}
	s.turn.inform("%s. Trying again %s.", strings.TrimSuffix(cause.Error(), "."), when)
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
		if tool := s.drafts[i].card.tool; tool != nil {
			request.Arguments = tools.Coerce(tool.Parameters, request.Arguments)
		}
		calls[i] = &call{turn: s.turn, request: request, card: s.drafts[i].card}
		delete(s.drafts, i)
	}
	s.abandonCalls()
	return calls
}
