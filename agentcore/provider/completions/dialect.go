package completions

import (
	"strings"

	"hermes-acp/agentcore/provider/wire"
)

// dialect says which extra fields of old messages go back to an endpoint. Those
// that need one fail without it, and strict ones fail with it.
type dialect struct {
	reasoningContent bool // DeepSeek, Kimi and MiMo, when thinking
	reasoningDetails bool // OpenRouter's signed blocks
	extraContent     bool // Gemini's thought signatures
	// gemini demands a signature of every step, even one that another model took.
	gemini bool
}

func dialectOf(e *wire.Endpoint) dialect {
	if isRouter(e) {
		return dialect{reasoningDetails: !e.Unsigned}
	}
	model := strings.ToLower(e.Model)
	return dialect{
		reasoningContent: hasThinkingSwitch(e) && e.Vendor != "zai" || strings.Contains(model, "deepseek") || strings.Contains(model, "mimo"),
		extraContent:     strings.Contains(model, "gemini") && !e.Unsigned,
		gemini:           e.Vendor == "gemini",
	}
}

// isRouter reports whether the endpoint speaks OpenRouter's extensions.
func isRouter(e *wire.Endpoint) bool {
	return e.Vendor == "openrouter" || e.Vendor == "nous" || e.Vendor == "kilocode"
}

func hasThinkingSwitch(e *wire.Endpoint) bool {
	return e.Vendor == "deepseek" || e.Vendor == "zai" || e.Vendor == "xiaomi" || strings.HasPrefix(e.Vendor, "kimi")
}

// needsCacheMarks reports whether the model caches only where it is told to.
func needsCacheMarks(e *wire.Endpoint) bool {
	return isRouter(e) && strings.Contains(e.Model, "claude")
}
