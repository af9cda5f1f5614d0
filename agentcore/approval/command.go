package approval

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hermes-acp/agentcore/approval/gitrepo"
	"hermes-acp/agentcore/approval/script"
	"hermes-acp/agentcore/config"
)

func (p *Policy) decideCommand(cfg *config.Config, e Effect) Decision {
	parsed, err := script.Parse(e.Command)
	guard := p.guardCommand(cfg, e, parsed)
	if guard.Verdict == Refuse {
		return guard
	}
	confinement, settled := p.decideConfinement(e)
	if err != nil {
		guard = ask("The command could not be checked: %v.", err)
	} else if settled && e.Sandboxed {
		return confinement // The mounts enforce what the guard would ask about.
	}
	if settled {
		return confinement.stricter(guard)
	}
	if e.Remote != "" {
		return p.decideRemote(cfg, e, parsed, guard)
	}
	review := p.review(e, parsed)
	var decision Decision
	switch {
	case p.mode == Plan && !review.readOnly:
		return refuse("Plan mode runs only simple commands that are known to be read-only, such as ls, cat and git diff. %s%s",
			review.reason(), planAdvice)
	case guard.Verdict == Ask:
		decision = guard
	case review.readOnly && len(review.open) == 0:
		decision.Verdict = Allow
	case p.mode != Plan && !p.rejected && (p.mode == DontAsk || approvalsOff(cfg)):
		decision.Verdict = Allow
	case !parsed.Plain:
		decision.Verdict = Ask
	default:
		decision = p.decideByRules(cfg, e, review)
	}
	decision.ReadOnly = review.readOnly
	if review.usesGit && decision.Verdict == Allow {
		decision.Env = gitrepo.Hardening(e.getenv("GIT_CONFIG_COUNT"))
	}
	return decision
}

// guardCommand applies what holds in every mode.
func (p *Policy) guardCommand(cfg *config.Config, e Effect, parsed *script.Script) Decision {
	home, _ := os.UserHomeDir() // without one, ~ is taken for the root
	place := script.Place{Dir: filepath.ToSlash(cmp.Or(e.Dir, home)), Home: filepath.ToSlash(filepath.Clean(home))}
	if harm := parsed.Catastrophe(place); harm != "" {
		return refuse("This command would %s, which is blocked in every mode. Do not try another way.", harm)
	}
	if glob, denied := deniedBy(cfg, e.Command, parsed.Calls); denied {
		return refuse("This command matches %q under approvals.deny in config.yaml. Do not try another way.", glob)
	}
	decision := Decision{Verdict: Allow}
	for _, call := range parsed.Calls {
		for _, output := range call.Outputs() {
			if path := place.Path(output); path != "" && !strings.HasPrefix(path, "/dev/") {
				decision = decision.stricter(p.locate(filepath.FromSlash(path)).guardEdit())
			}
		}
		for _, arg := range slices.Concat(call.Args, call.Reads) {
			path := filepath.FromSlash(place.Path(arg))
			if found := p.places().of(path); found.read != Allow && found.edit == Refuse {
				decision = decision.stricter(ask("%s is %s.", path, found.what))
			}
		}
		place = place.After(call)
	}
	return decision
}

// decideByRules allows a plain command if a rule covers each call that needs
// one, and otherwise offers the missing rules.
func (p *Policy) decideByRules(cfg *config.Config, e Effect, r *review) Decision {
	for _, path := range p.rejectedPaths {
		if name := filepath.Base(path); strings.Contains(e.Command, name) {
			return ask("An edit to %s was rejected in this turn.", name)
		}
	}
	saved, err := p.store.load()
	if err != nil {
		return ask("%v", err)
	}
	granted := func(rule string) bool {
		return rule != "" && (slices.Contains(p.sessionRules, rule) || slices.Contains(saved.Rules, rule))
	}
	var missing []string
	for _, call := range r.open {
		if granted(call.wildcard) || granted(call.exact) || !p.rejected && allowlisted(cfg, call.Call) {
			continue
		}
		if rule := call.widestRule(); !slices.Contains(missing, rule) && len(missing) <= maxRulesOffered {
			missing = append(missing, rule)
		}
	}
	if len(missing) == 0 {
		return Decision{Verdict: Allow}
	}
	return Decision{Verdict: Ask, Reason: strings.TrimSpace(r.reason()), Grants: ruleGrants(missing)}
}

// getenv returns a variable of the command's environment. The last pair wins.
func (e Effect) getenv(name string) string {
	for _, pair := range slices.Backward(e.Env) {
		key, value, _ := strings.Cut(pair, "=")
		if key == name || os.PathSeparator == '\\' && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}
