package provider

import (
	"slices"
	"strings"

	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/provider/wire"
)

var (
	reasoningEffort = config.Declare("agent.reasoning_effort", "", "How hard the model thinks: none, minimal, low, medium, high, xhigh, max or ultra. Empty leaves it to the provider.")
	cacheTTL        = config.Declare("prompt_caching.cache_ttl", "5m", "How long Claude keeps a prompt cached: 5m or 1h.")
)

// The service tiers that are faster and dearer than the usual one.
const (
	Priority  = "priority"
	Ultrafast = "ultrafast"
)

// Efforts lists the reasoning efforts, from least to most.
func Efforts() []string { return slices.Clone(wire.Efforts) }

// normalEffort returns one of Efforts, or "" for the provider's default.
func normalEffort(effort string) string {
	switch effort = normalName(effort); {
	case isOff(effort), effort == "disabled":
		return "none"
	case slices.Contains(wire.Efforts, effort):
		return effort
	}
	return ""
}

// Effort returns the reasoning effort, or "" for the provider's default.
func (m *Model) Effort() string { return m.endpoint.Effort }

// WithEffort returns the model at one of Efforts. Anything else means the provider's default.
func (m *Model) WithEffort(effort string) *Model {
	tuned := *m
	tuned.endpoint.Effort = normalEffort(effort)
	return &tuned
}

// HasTier reports whether the provider sells the model at a tier.
func (m *Model) HasTier(tier string) bool {
	switch model := m.endpoint.Model; m.endpoint.Vendor {
	case "openai-api", "openai-codex":
		return tier == Priority || tier == Ultrafast && m.APIMode == openAIResponses
	case "xai":
		return tier == Priority && startsWith(model, "grok-4.6")
	case "anthropic":
		return tier == Priority && (strings.Contains(model, "opus-4-8") || strings.Contains(model, "opus-5"))
	}
	return false
}

// WithTier returns the model at a tier, if it has that one.
func (m *Model) WithTier(tier string) *Model {
	if !m.HasTier(tier) {
		return m
	}
	tuned := *m
	tuned.endpoint.Tier, tuned.price = tier, nil // a list gives only the usual price
	return &tuned
}
