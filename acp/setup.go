package acp

import (
	sdk "github.com/coder/acp-go-sdk"

	"hermes-acp/agentcore/provider"
	"hermes-acp/agentcore/setup"
)

const setupAuthMethod = "setup"

func init() {
	declare(extensionPrefix+"setup/status", (*request).setupStatus)
	declare(extensionPrefix+"setup/save", func(r *request, choice setup.Choice) (map[string]string, error) {
		model, err := r.agent.Setup(r.ctx, choice)
		return map[string]string{"model": model}, err
	})
}

type setupProvider struct {
	ID             string `json:"id"`
	Name           string `json:"name"`
	KeyVariable    string `json:"-"`
	DefaultModel   string `json:"defaultModel,omitempty"`
	DefaultBaseURL string `json:"defaultBaseUrl,omitempty"`
	NeedsKey       bool   `json:"needsKey"`
	NeedsBaseURL   bool   `json:"needsBaseUrl"`
}

type setupStatus struct {
	Ready     bool            `json:"ready"`
	Problem   string          `json:"problem,omitempty"`
	Providers []setupProvider `json:"providers"`
}

func (r *request) setupStatus(empty) (setupStatus, error) {
	status := setupStatus{Ready: true}
	if err := r.agent.CheckSetup(); err != nil {
		status = setupStatus{Problem: err.Error()}
	}
	for _, v := range provider.Vendors() {
		status.Providers = append(status.Providers, setupProvider(v))
	}
	return status, nil
}

// terminalAuthMethods offers the setup dialogue to a client that can run it.
func terminalAuthMethods(client sdk.ClientCapabilities) []sdk.AuthMethod {
	if !client.Auth.Terminal {
		return nil
	}
	return []sdk.AuthMethod{{Terminal: &sdk.AuthMethodTerminalInline{
		Type: "terminal", Id: setupAuthMethod, Name: "Set up a model", Args: []string{"setup", "model"},
		Description: new("Choose a provider and enter its key in a terminal."),
	}}}
}
