package completions

import (
	"slices"
	"strings"

	"hermes-acp/agentcore/provider/wire"
)

// dialect says which extra fields of old messages go back to an endpoint. Those
// that need one fail without it, and strict ones fail with it.
type dialect struct {
	reasoningContent bool // DeepSeek, Kimi and MiMo, when thinking
	reasoningDetails bool // OpenRouter's signed blocks
	extraContent     bool // Gemini's thought signatures
}

func dialectOf(e *wire.Endpoint) dialect {
	model, host := strings.ToLower(e.Model), e.URL.Hostname()
	if e.Provider == "openrouter" || host == "openrouter.ai" {
		return dialect{reasoningDetails: true}
	}
	thinkers := []string{"api.deepseek.com", "api.moonshot.ai", "api.moonshot.cn", "api.xiaomimimo.com"}
	return dialect{
		reasoningContent: slices.Contains(thinkers, host) || strings.HasPrefix(e.Provider, "kimi") ||
			strings.Contains(model, "deepseek") || strings.Contains(model, "mimo"),
		extraContent: strings.Contains(model, "gemini"),
	}
}
