package completions

import (
	"cmp"
	"encoding/json"

	"hermes-acp/agentcore/llm"
)

// chunk is one event of a stream.
type chunk struct {
	Choices []choice `json:"choices"`
	Usage   *usage   `json:"usage"`
	Error   any      `json:"error"`
	// Object is "error" where vLLM puts the error's fields at the top.
	Object string `json:"object"`
}

type choice struct {
	Delta delta `json:"delta"`
	// Message takes Delta's place when a server answers all at once.
	Message      *delta           `json:"message"`
	FinishReason string           `json:"finish_reason"`
	Error        *json.RawMessage `json:"error"`
}

type delta struct {
	// Content is a string, or from Mistral a list of parts.
	Content          any              `json:"content"`
	Refusal          string           `json:"refusal"`
	Reasoning        string           `json:"reasoning"`
	ReasoningContent *string          `json:"reasoning_content"`
	ReasoningDetails []map[string]any `json:"reasoning_details"`
	ToolCalls        []fragment       `json:"tool_calls"`
}

// fragment is a piece of a tool call.
type fragment struct {
	Index    *int   `json:"index"`
	ID       string `json:"id"`
	Function struct {
		Name      string       `json:"name"`
		Arguments argumentText `json:"arguments"`
	} `json:"function"`
	ExtraContent *json.RawMessage `json:"extra_content"`
}

// argumentText is a string, though some servers send the object itself.
type argumentText string

func (a *argumentText) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		*a = argumentText(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(a))
}

type usage struct {
	Prompt        int `json:"prompt_tokens"`
	Completion    int `json:"completion_tokens"`
	CacheHit      int `json:"prompt_cache_hit_tokens"` // DeepSeek
	PromptDetails struct {
		Cached     int `json:"cached_tokens"`
		CacheWrite int `json:"cache_write_tokens"`
	} `json:"prompt_tokens_details"`
	CompletionDetails struct {
		Reasoning int `json:"reasoning_tokens"`
	} `json:"completion_tokens_details"`
	// Cost is a number of dollars at OpenRouter, and other things elsewhere.
	Cost any `json:"cost"`
}

func (u *usage) counts() llm.Usage {
	counts := llm.Usage{
		CacheRead:  cmp.Or(u.PromptDetails.Cached, u.CacheHit),
		CacheWrite: u.PromptDetails.CacheWrite,
		Output:     u.Completion,
		Reasoning:  u.CompletionDetails.Reasoning,
	}
	counts.Input = max(0, u.Prompt-counts.CacheRead-counts.CacheWrite)
	if cost, ok := u.Cost.(float64); ok {
		counts.CostUSD = &cost
	}
	return counts
}
