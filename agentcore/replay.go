package agentcore

import (
	"cmp"
	"context"

	"hermes-acp/agentcore/event"
	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/tools"
)

// replay shows a stored conversation as it looked when it was live.
func (s *Session) replay(ctx context.Context, title string, transcript []*llm.Message) {
	ids := s.turnIDs(ctx)
	box := s.toolbox()
	transcript = mend(transcript)
	for i, m := range transcript {
		switch m.Role {
		case llm.User:
			s.show(event.UserMessage{TurnID: ids[0], Text: m.Text, Images: m.Images})
			ids = ids[1:]
		case llm.Assistant:
			if m.Reasoning.Text != "" {
				s.show(event.Thought(m.Reasoning.Text))
			}
			if m.Text != "" {
				s.show(event.Text(m.Text))
			}
			for _, request := range m.ToolCalls {
				s.replayCall(box, request, resultOf(request, transcript[i+1:]))
			}
		}
	}
	if title != "" {
		s.show(event.Title(title))
	}
}

func resultOf(request llm.ToolCall, later []*llm.Message) string {
	for _, m := range later {
		if m.Role != llm.Tool {
			break
		}
		if m.ToolCallID == request.ID {
			return m.Text
		}
	}
	return interruptedResult
}

func (s *Session) replayCall(box toolbox, request llm.ToolCall, result string) {
	c := s.newCard(request.Name, box.find(request.Name))
	shown := c.state
	shown.Card, shown.Status = c.describe(tools.ParseDraft(request.Arguments)), event.Completed
	reason, failed := storedFailure(result)
	if failed {
		shown.Status = event.Failed
	}
	shown.Output = cmp.Or(reason, c.present(result))
	s.show(shown)
}
