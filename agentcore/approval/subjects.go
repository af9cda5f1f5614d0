package approval

import (
	"slices"

	"hermes-acp/agentcore/config"
)

// decideProgram judges code or an MCP tool as a command that is not understood.
// Only one with a Subject can have a rule.
func (p *Policy) decideProgram(cfg *config.Config, e Effect) Decision {
	if decision, settled := p.decideConfinement(e); settled && (e.Subject == "" || e.Sandboxed) {
		return decision
	}
	if !p.rejected && (p.mode == DontAsk || approvalsOff(cfg)) {
		return Decision{Verdict: Allow}
	}
	return p.decideSubject("(tool) ", e.Subject)
}

func (p *Policy) decideNetwork(e Effect) Decision {
	if !p.rejected && p.mode == DontAsk {
		return Decision{Verdict: Allow}
	}
	return p.decideSubject("(host) ", e.Subject)
}

// decideSubject asks unless a rule names the subject. The kind's parentheses
// keep such a rule from ever matching a command.
func (p *Policy) decideSubject(kind, subject string) Decision {
	if subject == "" {
		return Decision{Verdict: Ask}
	}
	saved, err := p.store.load()
	if err != nil {
		return ask("%v", err)
	}
	if rule := kind + subject; !slices.Contains(p.sessionRules, rule) && !slices.Contains(saved.Rules, rule) {
		return Decision{Verdict: Ask, Grants: ruleGrants([]string{rule})}
	}
	return Decision{Verdict: Allow}
}
