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
	name, provider := first(r.Model), normalName(r.Provider)
	if name == "auto" {
		name = ""
	}
	inherits := provider == "" || provider == "auto" || provider == "main"
	switch {
	case first(r.BaseURL) != "":
		m, err = r.direct(cfg, section, cmp.Or(name, main.Name), main)
	case inherits && name == "":
		m = new(*main)
	case inherits:
		m, err = resolve(cfg, main.Provider, name, r.credentials(cfg, section))
	default:
		provider = cmp.Or(providerID(cfg, provider), provider)
		m, err = resolve(cfg, provider, name, r.credentials(cfg, section))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", section, err)
	}
	return m, nil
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
	s.useKeyOfHost(cfg)
	if sameOrigin(s.baseURL, main.BaseURL) {
		s.adopt(settings{apiKey: main.endpoint.Key, keySource: main.endpoint.KeySource, headers: main.endpoint.Headers})
	}
	if key, variable := vendorNamed("openai-api").key(cfg); strings.HasPrefix(section, "auxiliary.") {
		s.adopt(settings{apiKey: key, keySource: variable})
	}
	return newModel(cfg, s)
}
