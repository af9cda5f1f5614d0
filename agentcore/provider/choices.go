package provider

import (
	"maps"
	"os"
	"slices"
	"strings"

	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/provider/wire"
)

// Choice is an entry of a model picker. Resolve accepts its ID.
type Choice struct{ ID, Name, Description string }

// Choices lists the models that the settings name and that can be used: the
// configured one first, then the user's entries, then each keyed vendor's default.
func Choices(cfg *config.Config) []Choice {
	candidates := []string{""}
	for _, entry := range entries(cfg) {
		id := providerID(cfg, entry.provider)
		if id == "" {
			continue
		}
		candidates = append(candidates, id+":"+entry.model)
		for _, name := range slices.Sorted(maps.Keys(entry.models)) {
			candidates = append(candidates, id+":"+name)
		}
	}
	for _, v := range vendors {
		if v.hasKey(cfg) {
			candidates = append(candidates, v.id+":")
		}
	}
	var choices []Choice
	listed := map[string]bool{}
	for _, candidate := range candidates {
		if model, err := Resolve(cfg, candidate); err == nil && !listed[model.ID()] {
			listed[model.ID()] = true
			choices = append(choices, Choice{ID: model.ID(), Name: model.Name, Description: model.Provider})
		}
	}
	return choices
}

// SecretNames returns the variables that hold providers' keys, which commands
// must not inherit.
func SecretNames(cfg *config.Config) []string {
	var names []string
	for _, v := range vendors {
		names = append(names, strings.Fields(v.keyVars)...)
	}
	// An api_key written as ${NAME} arrives expanded, so its variable is found by value.
	keys := map[string]bool{}
	for _, s := range append(entries(cfg), modelSettings(cfg)) {
		keys[s.apiKey] = len(s.apiKey) >= wire.MinSecret
		if s.keyVar != "" {
			names = append(names, s.keyVar)
		}
	}
	candidates := slices.Collect(maps.Keys(cfg.DotEnv()))
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		candidates = append(candidates, name)
	}
	for _, name := range candidates {
		if keys[env(cfg, name)] {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
