package agentcore

import (
	"encoding/json"
	"strings"
	"testing"

	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/tools"
)

func TestLoadedToolsetIsOfferedForTheRestOfTheSession(t *testing.T) {
	open := func() (*Session, func() string) {
		cfg, err := config.Parse(config.Home{}, "agent: {disabled_toolsets: [barred]}", nil)
		if err != nil {
			t.Fatal(err)
		}
		s := &Session{parts: []part{{tools: fixedTools(
			tools.Tool{ToolSpec: llm.ToolSpec{Name: "read"}, Toolset: "file"},
			tools.Tool{ToolSpec: llm.ToolSpec{Name: "click"}, Toolset: "browser", OnDemand: true},
			tools.Tool{ToolSpec: llm.ToolSpec{Name: "never"}, Toolset: "barred", OnDemand: true},
		)}}}
		s.snapshot.Store(cfg)
		s.parts = append(s.parts, openToolChoices(s))
		return s, func() (offer string) {
			for _, spec := range stateOf[*toolChoices](s).offered(s.toolbox()) {
				offer += strings.TrimSpace(spec.Name+" "+spec.Description) + "|"
			}
			return offer
		}
	}
	const unloaded = "read|load_toolset Get more tools. Toolsets: browser (click)|"
	s, offer := open()
	load := s.toolbox().find(toolsetLoader).Prepare
	if _, err := load(t.Context(), json.RawMessage(`{"name":"barred"}`)); err == nil || offer() != unloaded {
		t.Fatalf("loading a disabled toolset: %v, and the offer is %q", err, offer())
	}
	action, err := load(t.Context(), json.RawMessage(`{"name":"browser"}`))
	if err != nil {
		t.Fatal(err)
	}
	result, _ := action.Run(t.Context(), tools.Call{})
	restarted, laterOffer := open()
	restarted.restoreParts([]*llm.Message{{ToolName: toolsetLoader, Text: encodeResult(result.Value)}})
	if want := unloaded + "click|"; offer() != want || laterOffer() != want {
		t.Errorf("the offer is %q, and %q after a restart", offer(), laterOffer())
	}
}
