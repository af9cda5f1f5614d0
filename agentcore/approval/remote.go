package approval

import (
	"strings"
	"unicode"

	"hermes-acp/agentcore/approval/script"
	"hermes-acp/agentcore/config"
)

// longestRemoteRule is as much as a button can show.
const longestRemoteRule = 100

// decideRemote never takes a command for read-only: its programs, links and
// repositories cannot be inspected from here. Local rules do not hold there.
func (p *Policy) decideRemote(cfg *config.Config, e Effect, parsed *script.Script, guard Decision) Decision {
	listed := func(call script.Call) bool { return call.Wrapped || allowlisted(cfg, call) }
	switch {
	case p.mode == Plan:
		return refuse("Plan mode runs no commands %s, where none is known to be read-only. %s", e.Remote, planAdvice)
	case guard.Verdict == Ask:
		return guard
	case !p.rejected && (p.mode == DontAsk || approvalsOff(cfg) || parsed.Plain && all(parsed.Calls, listed)):
		return Decision{Verdict: Allow}
	}
	decision := Decision{Verdict: Ask}
	if parsed.Plain && len(e.Command) <= longestRemoteRule && !strings.ContainsFunc(e.Command, unicode.IsControl) {
		decision = p.decideSubject("("+e.Remote+") ", e.Command)
	}
	if decision.Verdict == Ask && decision.Reason == "" {
		decision.Reason = "This would run " + e.Remote + "."
	}
	return decision
}
