package agentcore

import (
	"context"

	"hermes-acp/agentcore/portal"
)

// SignIn signs in to Nous Portal on the page that it gives to show.
func (a *Agent) SignIn(ctx context.Context, show func(portal.Page)) error {
	cfg, err := a.source.Current()
	if err != nil {
		return err
	}
	return portal.SignIn(ctx, cfg, show)
}
