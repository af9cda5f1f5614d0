package agentcore

import (
	"context"

	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/provider"
	"hermes-acp/agentcore/vision"
)

func init() {
	declareFeature(195, func(s *Session) part {
		eyes := &vision.Interpreter{Count: s.countSideUsage}
		return part{state: eyes, recover: func(_ context.Context, t *turn, err error) bool {
			return eyes.Recover(err, t.warn)
		}}
	})
}

// visibleTo returns the history in a form that the model can take in.
func (t *turn) visibleTo(ctx context.Context, model *provider.Model) ([]*llm.Message, error) {
	return stateOf[*vision.Interpreter](t.Session).Prepare(ctx, t.config(), model, t.history.messages, t.warn)
}
