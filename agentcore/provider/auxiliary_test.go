package provider

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"hermes-acp/internal/scripted"
)

func TestAuxiliaryRoutesAndKeys(t *testing.T) {
	const main = "model: {default: big, base_url: 'https://main.example/v1', api_key: main}\n"
	for _, c := range []struct{ yaml, openAI, want string }{
		{"", "", "big https://main.example/v1 main"},
		{"auxiliary: {compression: {provider: auto, model: small, base_url: ''}}", "", "small https://main.example/v1 main"},
		{"auxiliary: {compression: {provider: openrouter, model: s}}", "", "s https://openrouter.ai/api/v1 or"},
		{"auxiliary: {compression: {provider: deepseek, model: s, api_key: own}}", "", "s https://api.deepseek.com/v1 own"},
		{"auxiliary: {compression: {provider: openrouter, base_url: 'https://side.example/v1'}}", "", "big https://side.example/v1 "},
		{"auxiliary: {compression: {base_url: 'https://side.example/v1'}}", "oa", "big https://side.example/v1 oa"},
		{"auxiliary: {compression: {base_url: 'https://side.example/v1'}}", "sk-or-1", "big https://side.example/v1 "},
		{"auxiliary: {compression: {base_url: 'https://side.example/v1', api_key: own}}", "oa", "big https://side.example/v1 own"},
		{"auxiliary: {compression: {base_url: 'https://main.example/v2'}}", "", "big https://main.example/v2 main"},
		{"auxiliary: {compression: {base_url: 'https://main.example:8443/v1'}}", "", "big https://main.example:8443/v1 "},
		{"compression: {summary_provider: openrouter, summary_model: old}", "", "old https://openrouter.ai/api/v1 or"},
		{"auxiliary: {compression: {provider: bedrock}}", "", "auxiliary.compression: The provider bedrock cannot be used"},
	} {
		cfg := parse(t, main+c.yaml, vars{"OPENROUTER_API_KEY": "or", "OPENAI_API_KEY": c.openAI})
		if m, err := Auxiliary(cfg, "compression", defaultModel(t, cfg)); err != nil {
			holds(t, err.Error(), c.want)
		} else {
			equal(t, c.yaml, m.Name+" "+m.BaseURL+" "+m.endpoint.Key, c.want)
		}
	}
}

func TestAuxiliaryTimeOuts(t *testing.T) {
	keepAlives := scripted.Step{Delay: 10 * time.Millisecond, Raw: append([]string{textEvent("a")}, slices.Repeat([]string{": ping\n\n"}, 6000)...)}
	slowStart := scripted.Step{Delay: 10 * time.Millisecond, Raw: append(slices.Repeat([]string{": ping\n\n"}, 120), textEvent("a")+ending)}
	for name, c := range map[string]struct {
		step           scripted.Step
		settings, want string
	}{
		"keep-alives are no progress": {keepAlives, "no_progress_timeout: 0.1", "raise auxiliary.compression.no_progress_timeout"},
		"a local prefill is spared":   {slowStart, "no_progress_timeout: 1", "<nil>"},
		"the budget ends silence":     {scripted.Silence(), "timeout: 0.1, no_progress_timeout: soon", "raise auxiliary.compression.timeout"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := startScripted(t)
			server.ScriptAside(c.step)
			cfg := parse(t, fmt.Sprintf("model: {default: m, base_url: '%s'}\nagent: {api_max_retries: 1}\nauxiliary: {compression: {%s}}", server.URL(), c.settings), nil)
			m, err := Auxiliary(cfg, "compression", defaultModel(t, cfg))
			if err == nil {
				_, err = m.Complete(t.Context(), hello())
			}
			holds(t, fmt.Sprint(err), c.want)
		})
	}
}

func TestOnlyATaskOnTheMainModelFallsBack(t *testing.T) {
	down, spare := startScripted(t), startScripted(t)
	down.OtherwiseAside(scripted.Fail(402, "No credit"))
	cfg := parse(t, fmt.Sprintf("model: {default: m, base_url: '%s', api_key: main}\nauxiliary: {vision: {model: private}}\n"+
		"fallback_model: {provider: custom, model: s, base_url: '%s'}", down.URL(), spare.URL()), vars{"OPENAI_API_KEY": "oa"})
	for task, want := range map[string]string{"compression": "<nil>", "vision": "No credit"} {
		m, err := Auxiliary(cfg, task, defaultModel(t, cfg))
		if err == nil {
			_, err = m.Complete(t.Context(), hello())
		}
		holds(t, fmt.Sprint(err), want)
	}
	equal(t, "the fallback's requests", len(spare.Asides()), 1)
	equal(t, "the fallback's key", spare.Asides()[0].Header.Get("Authorization"), "")
}
