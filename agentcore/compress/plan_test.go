package compress

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/state"
)

func settings(t *testing.T, yaml string) *config.Config {
	cfg, err := config.Parse(config.Home{}, yaml, nil)
	if err != nil {
		t.Fatal(err)
	}
	return cfg
}

func TestLimit(t *testing.T) {
	for _, c := range []struct {
		yaml         string
		window, want int
	}{
		{"", 0, 0}, {"", 100_000, 75_000}, {"", 1_000_000, 500_000}, {"threshold: 0.4", 100_000, 40_000},
		{"threshold: 80", 100_000, 95_000}, {"threshold_tokens: 900", 0, 900}, {"threshold_tokens: 90000", 100_000, 75_000},
	} {
		if got := Limit(settings(t, "compression: {"+c.yaml+"}"), c.window); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestRepeatedCompressionKeepsCallsWithResultsAndTheRequestInSight(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	filler := func() string { return strings.Repeat("x", 1<<random.IntN(15)) }
	for round := range 200 {
		cfg := settings(t, fmt.Sprintf("compression: {protect_first_n: %d, protect_last_n: %d}", random.IntN(6), random.IntN(25)))
		var history []*llm.Message
		for turn := range 8 {
			request := fmt.Sprintf("request-%d.", turn)
			history = append(history, &llm.Message{Role: llm.User, Text: request})
			for range random.IntN(6) {
				calls := make([]llm.ToolCall, 1+random.IntN(3))
				history = append(history, &llm.Message{Role: llm.Assistant, ToolCalls: calls})
				for range calls {
					history = append(history, &llm.Message{Role: llm.Tool, Text: filler()})
				}
				if plan := NewPlan(cfg, history, 4000); random.IntN(2) == 0 && plan.Gain > 0 {
					history = plan.Assemble("summary", "")
					if fault := faultIn(history, request); fault != "" {
						t.Fatalf("round %d, turn %d: %s", round, turn, fault)
					}
				}
			}
			history = append(history, &llm.Message{Role: llm.Assistant, Text: filler()})
		}
	}
}

func faultIn(history []*llm.Message, request string) string {
	open, summaries, seen := 0, 0, false
	for _, m := range history {
		if (m.Role == llm.Tool) != (open > 0) {
			return "a call is parted from its result"
		}
		if m == history[0] && m.Role != llm.User {
			return "the assistant speaks first"
		}
		if open += len(m.ToolCalls); m.Role == llm.Tool {
			open--
		}
		if state.IsSummary(m) {
			summaries++
		}
		seen = seen || strings.Contains(m.Text, request)
	}
	if open != 0 || summaries != 1 || !seen {
		return fmt.Sprintf("%d open calls, %d summaries, request in sight: %t", open, summaries, seen)
	}
	return ""
}
