package agentcore

import (
	"context"

	"hermes-acp/agentcore/event"
	"hermes-acp/agentcore/tools/clarify"
)

func init() {
	declareFeature(75, func(s *Session) part {
		front, ok := s.front.(Questioner)
		if !ok || !front.CanAskQuestions() {
			return part{}
		}
		return part{tools: fixedTools(clarify.Tool(func(ctx context.Context, question event.Question) (string, error) {
			s.relay.flush(ctx)
			return front.AskQuestion(ctx, question)
		}, s.config))}
	})
}
