package approval

import (
	"slices"
	"strings"
)

const (
	allowSession = "allow_session"
	allowAlways  = "allow_always"
	// maxRulesOffered is as many as one label can show.
	maxRulesOffered = 3
)

// Grant is a lasting permission that the user may give with a yes. Its label
// shows all that it permits.
type Grant struct {
	ID, Label string

	rules       []string
	acceptEdits bool
}

// Rule lets commands run unasked. A final * stands for further arguments.
type Rule struct{ Pattern, Scope string }

// The scopes of a Rule.
const (
	SessionScope = "session"
	ProjectScope = "project"
)

// ruleGrants offers nothing if some call has no rule, which "" stands for.
func ruleGrants(rules []string) []Grant {
	if slices.Contains(rules, "") || len(rules) > maxRulesOffered {
		return nil
	}
	shown := "“" + strings.Join(rules, "”, “") + "”"
	return []Grant{
		{ID: allowSession, Label: "Allow " + shown + " for this session", rules: rules},
		{ID: allowAlways, Label: "Always allow " + shown + " in this project", rules: rules},
	}
}

// Grant gives a permission that Decide offered.
func (p *Policy) Grant(g Grant) error {
	if g.ID == allowAlways {
		return p.store.update(func(saved *project) { saved.Rules = withRules(saved.Rules, g.rules) })
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	// The user may have chosen another mode while the question was open.
	if g.acceptEdits && p.mode == Default {
		p.mode = AcceptEdits
	}
	p.sessionRules = withRules(p.sessionRules, g.rules)
	return nil
}

// Rules lists the project's rules and then the session's, oldest first.
func (p *Policy) Rules() ([]Rule, error) {
	saved, err := p.store.load()
	var rules []Rule
	for _, pattern := range saved.Rules {
		rules = append(rules, Rule{pattern, ProjectScope})
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, pattern := range p.sessionRules {
		rules = append(rules, Rule{pattern, SessionScope})
	}
	return rules, err
}

// RemoveRule takes a rule back. A project's rule ends at once in every process.
func (p *Policy) RemoveRule(rule Rule) error {
	matches := func(pattern string) bool { return pattern == rule.Pattern }
	if rule.Scope == ProjectScope {
		return p.store.update(func(saved *project) { saved.Rules = slices.DeleteFunc(saved.Rules, matches) })
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sessionRules = slices.DeleteFunc(p.sessionRules, matches)
	return nil
}

func withRules(rules, added []string) []string {
	for _, rule := range added {
		if !slices.Contains(rules, rule) {
			rules = append(rules, rule)
		}
	}
	return rules
}
