package completions

import (
	"encoding/json"
	"strings"

	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/provider/wire"
)

type tool struct {
	Type     string      `json:"type"`
	Function declaration `json:"function"`
}

type declaration struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters,omitempty"`
}

// options is a request without its messages.
func options(e *wire.Endpoint, request *llm.Request) wire.Object {
	o := wire.Object{"model": e.Model, "stream": true, "stream_options": wire.Object{"include_usage": true}}
	switch {
	case e.MaxTokens == 0:
	case e.Vendor == "openai-api", e.Vendor == "azure-foundry":
		o["max_completion_tokens"] = e.MaxTokens // their reasoning models refuse the older name
	default:
		o["max_tokens"] = e.MaxTokens
	}
	var tools []tool
	for _, spec := range request.Tools {
		tools = append(tools, tool{"function", declaration(spec)})
	}
	if tools != nil {
		o["tools"] = tools
	}
	if e.Tier != "" {
		o["service_tier"] = "priority" // the only fast tier of this protocol
	}
	switch {
	case request.SessionID == "":
	case e.Vendor == "openrouter":
		o["session_id"] = request.SessionID
	case e.URL.Hostname() == "api.openai.com":
		o["prompt_cache_key"] = request.SessionID
	}
	if e.Effort != "" {
		addEffort(o, e)
	}
	return o
}

func addEffort(o wire.Object, e *wire.Endpoint) {
	off := e.Effort == "none"
	switch {
	case isRouter(e):
		o["reasoning"] = wire.Object{"effort": e.EffortWithin("none", "xhigh")}
	case strings.HasPrefix(e.Vendor, "alibaba"):
		o["enable_thinking"] = !off
	case off && hasThinkingSwitch(e):
		o["thinking"] = wire.Object{"type": "disabled"}
	case e.Vendor == "zai", e.Vendor == "xiaomi":
		o["thinking"] = wire.Object{"type": "enabled"}
	case e.Vendor == "deepseek":
		o["reasoning_effort"] = strings.Replace(e.EffortWithin("low", "max"), "xhigh", "max", 1)
	case hasThinkingSwitch(e):
		o["reasoning_effort"] = e.EffortWithin("low", "high")
	case e.Vendor == "gemini":
		o["reasoning_effort"] = e.EffortWithin("none", "high")
	default:
		o["reasoning_effort"] = e.EffortWithin("none", "max")
	}
}
