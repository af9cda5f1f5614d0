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
	for _, e := range s.replayEvents(ctx, transcript) {
		s.show(e)
	}
	if title != "" {
		s.show(event.Title(title))
	}
}

// replayEvents draws messages that are the last turns of the conversation.
func (s *Session) replayEvents(ctx context.Context, messages []*llm.Message) (events event.Replayed) {
	ids := s.turnIDs(ctx)
	ids = ids[len(ids)-len(promptsOf(messages)):]
	box := s.toolbox()
	messages = mend(messages)
	for i, m := range messages {
		switch m.Role {
		case llm.User:
			events = append(events, event.UserMessage{TurnID: ids[0], Text: m.Text, Images: m.Images})
			ids = ids[1:]
		case llm.Assistant:
			if m.Reasoning.Text != "" {
				events = append(events, event.Thought(m.Reasoning.Text))
			}
			if m.Text != "" {
				events = append(events, event.Text(m.Text))
			}
			for _, request := range m.ToolCalls {
				events = append(events, s.replayCall(box, request, resultOf(request, messages[i+1:])))
			}
		}
	}
	return events
}

// rejoin puts back turns that had left the conversation, and shows them. Call
// it once their checkpoints are attached again, which gives them their old ids.
func (h *history) rejoin(ctx context.Context, messages []*llm.Message) {
	h.add(nil, mend(messages)...)
	h.save(ctx)
	transcript, err := h.transcript(ctx)
	if err != nil {
		transcript = h.messages // It lacks only what a compression left out.
	}
	h.session.restoreParts(transcript)
	h.session.sharePrompts()
	h.session.show(h.session.replayEvents(ctx, messages))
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

func (s *Session) replayCall(box toolbox, request llm.ToolCall, result string) event.ToolCall {
	c := s.newCard(request.Name, box.find(request.Name))
	shown := c.state
	shown.Card, shown.Status = c.describe(tools.ParseDraft(request.Arguments)), event.Completed
	reason, failed := storedFailure(result)
	if failed {
		shown.Status = event.Failed
	}
	shown.Output = cmp.Or(reason, c.present(result))
	return shown
}
