package agentcore

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/provider"
	"hermes-acp/internal/markdown"
)

var (
	serviceTier = config.Declare("agent.service_tier", "", "Faster output at a higher price: normal, fast, ultrafast, auto (the start of each turn) or cold (the start of the first).")
	fastSeconds = config.Declare("agent.fast_auto_seconds", 60.0, "How long the start of a turn lasts, for the tiers auto and cold.")
)

func init() {
	declareCommand(command{
		name: "fast", hint: "[normal|fast|ultrafast|auto|cold] [--global]", immediate: true,
		description: "Pay the provider for faster output",
		run:         fastCommand,
	})
}

// fastMode returns the one spelling of a speed, or "" if there is none.
func fastMode(word string) string {
	switch word = strings.ToLower(strings.TrimSpace(word)); {
	case slices.Contains([]string{"normal", "default", "standard", "off", "false"}, word):
		return "normal"
	case slices.Contains([]string{"fast", provider.Priority, "on", "true"}, word):
		return "fast"
	case slices.Contains([]string{provider.Ultrafast, "auto", "cold"}, word):
		return word
	}
	return ""
}

// currentSpeed and tier need m.mu.
func (m *modelTuning) currentSpeed(cfg *config.Config) string {
	return cmp.Or(m.speed, fastMode(serviceTier.Get(cfg)), "normal")
}

func (m *modelTuning) tier(t *turn) string {
	speed := m.currentSpeed(t.config())
	early := time.Since(m.turnStarted).Seconds() < fastSeconds.Get(t.config())
	if speed == "auto" && !early || speed == "cold" && (!early || t.position > 0) {
		return ""
	}
	return tierOfSpeed(speed)
}

func tierOfSpeed(speed string) string {
	switch speed {
	case "normal":
		return ""
	case provider.Ultrafast:
		return speed
	}
	return provider.Priority
}

func fastCommand(_ context.Context, s *Session, call *commandCall) error {
	word, global := cutModelFlag(call.args, "--global")
	chosen := fastMode(word)
	if chosen == "" && (global || word != "" && word != "status") {
		return errors.New("Use /fast with normal, fast, ultrafast, auto or cold.")
	}
	if global {
		if err := config.SetValue(s.agent.home, "agent.service_tier", chosen); err != nil {
			return err
		}
	}
	m := stateOf[*modelTuning](s)
	m.mu.Lock()
	m.speed = cmp.Or(chosen, m.speed)
	speed := m.currentSpeed(s.agent.lastGoodConfig())
	m.mu.Unlock()
	if chosen != "" {
		s.storeModel()
	}
	s.say("Speed: %s.", markdown.Code(speed))
	if model, err := s.model(); err == nil && speed != "normal" && !model.HasTier(tierOfSpeed(speed)) {
		s.say(" %s has no such tier, so it runs at its usual speed and price.", markdown.Code(model.ID()))
	}
	return nil
}
