package agentcore

import (
	"context"
	"maps"
	"slices"

	"hermes-acp/agentcore/setup"
)

// Setup tests and stores a choice of model, and shows open sessions their new pickers.
func (a *Agent) Setup(ctx context.Context, choice setup.Choice) (model string, err error) {
	if model, err = setup.Save(ctx, a.home, choice, true); err != nil {
		return "", err
	}
	a.mu.Lock()
	sessions := slices.Collect(maps.Values(a.sessions))
	a.mu.Unlock()
	for _, s := range sessions {
		s.show(s.Settings())
	}
	return model, nil
}
