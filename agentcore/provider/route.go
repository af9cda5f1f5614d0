package provider

import (
	"cmp"
	"fmt"
	"strings"

	"hermes-acp/agentcore/config"
)

// Route is a section of the settings that sends some work to another model.
// What it leaves empty is the main model's.
type Route struct {
	Provider string `yaml:"provider"`
	Model    string `yaml:"model"`
	BaseURL  string `yaml:"base_url"`
	APIKey   string `yaml:"api_key"`
	KeyEnv   string `yaml:"key_env"`
	APIMode  string `yaml:"api_mode"`
}

// Resolve returns a Model of the caller's own. Errors name the section.
func (r Route) Resolve(cfg *config.Config, section string, main *Model) (m *Model, err error) {
	provider, name := r.names()
	if r.isMain() {
		return new(*main), nil
	}
	m, err = resolve(cfg, cmp.Or(providerID(cfg, provider), provider, main.Provider), name, r.credentials(cfg, section))
	// Upstream saves a provider's own address beside its name.
	if address := strings.TrimRight(first(r.BaseURL), "/"); address != "" && (err != nil || provider == "" || r.APIMode != "" || m.BaseURL != address) {
		m, err = r.direct(cfg, section, cmp.Or(name, main.Name), main)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", section, err)
	}
	return m, nil
}

// names returns the provider and the model, each empty if it is the main one's.
func (r Route) names() (provider, model string) {
	provider, model = normalName(r.Provider), first(r.Model)
	if provider == "auto" || provider == "main" {
		provider = ""
	}
	if model == "auto" {
		model = ""
	}
	return provider, model
}

func (r Route) isMain() bool {
	provider, model := r.names()
	return provider == "" && model == "" && first(r.BaseURL) == ""
}

func (r Route) credentials(cfg *config.Config, section string) settings {
	if first(r.APIKey) == "" && r.KeyEnv != "" {
		return settings{apiKey: env(cfg, r.KeyEnv), keySource: r.KeyEnv}
	}
	return settings{apiKey: first(r.APIKey), keySource: section + ".api_key"}
}

// direct is the model at the route's own address. It borrows a key only from
// that same origin, or from OPENAI_API_KEY for an auxiliary task, as upstream does.
func (r Route) direct(cfg *config.Config, section, name string, main *Model) (*Model, error) {
	s := r.credentials(cfg, section)
	s.provider, s.model, s.baseURL, s.apiMode = "custom", name, first(r.BaseURL), first(r.APIMode)
	if v := vendorNamed(normalName(r.Provider)); v != nil && v.kind == hosted {
		s.provider, s.apiMode = v.id, cmp.Or(s.apiMode, v.mode)
	}
	if sameOrigin(s.baseURL, main.BaseURL) {
		s.caFile, s.unverified = main.endpoint.Network.CAFile, main.endpoint.Network.Unverified
		s.adopt(settings{apiKey: main.endpoint.Key, keySource: main.endpoint.KeySource, headers: main.endpoint.Headers})
	}
	s.useKeyOfHost(cfg)
	if key, variable := vendorNamed("openai-api").key(cfg); strings.HasPrefix(section, "auxiliary.") {
		s.adopt(settings{apiKey: key, keySource: variable})
	}
	return newModel(cfg, s)
}
