package agentcore

import (
	"context"

	"hermes-acp/agentcore/approval"
	"hermes-acp/agentcore/provider"
	"hermes-acp/agentcore/tools"
	"hermes-acp/agentcore/tools/terminal"
)

func init() { declareFeature(20, openTerminal) }

func openTerminal(s *Session) part {
	t := &terminal.Terminal{
		Shell: s.shell, Dir: s.Dir(), Config: s.config, Box: stateOf[*confinement](s).boxIfOn,
		SecretNames: func() []string { return provider.SecretNames(s.config()) },
		Tell:        func(text string) { s.inform("%s", s.cleanOutput(text)) },
	}
	news := func() []string {
		notes := t.TakeNews()
		for i, note := range notes {
			notes[i] = s.cleanOutput(note)
		}
		return notes
	}
	return part{
		state: t, close: t.Close,
		tools:      func() []tools.Tool { return t.Tools(s.policy.Mode() == approval.Auto) },
		beforeTurn: func(context.Context, *turn) []string { return news() },
		aroundCall: func(ctx context.Context, c *call) (func(*tools.Result), error) {
			return func(*tools.Result) {
				// A script's own calls have no id, and their results do not reach the model.
				if ctx.Err() == nil && c.request.ID != "" {
					c.notes = append(c.notes, news()...)
				}
			}, nil
		},
	}
}
