package agentcore

import (
	"cmp"
	"context"
	"errors"

	"hermes-acp/agentcore/approval"
	"hermes-acp/agentcore/secrets"
	"hermes-acp/agentcore/tools"
)

func init() {
	declareFeature(1, func(s *Session) part {
		return part{cleanOutput: func(text string) string { return secrets.Hide(s.config(), text) }, aroundCall: refuseMasks}
	})
}

// refuseMasks stops a command or script from writing a mask over the secret behind it.
// The file tools put the secret back instead.
func refuseMasks(_ context.Context, c *call) (func(*tools.Result), error) {
	effect := c.action.Effect
	writes := effect.Kind == approval.Keep || effect.Kind == approval.Program || effect.Kind == approval.Command && !c.permit.decision.ReadOnly
	if writes && secrets.HasMask(cmp.Or(effect.Command, c.request.Arguments)) {
		return nil, errors.New("Not run: it holds a [secret-…] mask, which is not the real value. Refer to the secret by its variable or file, or edit with patch.")
	}
	return nil, nil
}
