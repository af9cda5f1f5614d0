package approval

import (
	"path/filepath"
	"slices"

	"hermes-acp/agentcore/config"
	"hermes-acp/internal/fspath"
)

// file is a path as the policy sees it.
type file struct {
	protection
	resolved string
	shown    string
	inside   bool
}

// locate protects a path by its own name and by the name that it leads to.
func (p *Policy) locate(path string) file {
	resolved := fspath.Resolve(path)
	f := file{protection: p.places().of(resolved), resolved: resolved, inside: p.inWorkspace(resolved)}
	f.shown = fspath.Display(p.roots[0], resolved)
	if clean := filepath.Clean(path); clean != resolved {
		if both := f.and(p.places().of(clean)); both != f.protection {
			f.protection, f.shown = both, fspath.Display(p.roots[0], clean)
		}
	}
	return f
}

func (p *Policy) decideRead(paths []string) Decision {
	decision := Decision{Verdict: Allow}
	for _, path := range paths {
		switch f := p.locate(path); {
		case f.read == Refuse:
			return refuse("%s is %s, so it cannot be read. Ask the user for what you need from it.", f.shown, f.what)
		case f.read == Ask:
			decision = decision.stricter(ask("%s is %s.", f.shown, f.what))
		case !f.inside && p.mode != DontAsk:
			decision = decision.stricter(ask("%s is outside the workspace.", f.shown))
		}
	}
	return decision
}

func (p *Policy) decideEdit(cfg *config.Config, paths []string) Decision {
	decision := Decision{Verdict: Allow}
	for _, path := range paths {
		f := p.locate(path)
		decision = decision.stricter(f.guardEdit())
		switch {
		case !inSafeRoot(cfg, f.resolved):
			return refuse("%s is outside HERMES_WRITE_SAFE_ROOT, so it cannot be changed.", f.shown)
		case slices.Contains(p.rejectedPaths, f.resolved):
			decision = decision.stricter(ask("An edit to %s was rejected in this turn.", f.shown))
		case !f.inside && p.mode != DontAsk:
			decision = decision.stricter(ask("%s is outside the workspace.", f.shown))
		}
	}
	if p.mode == Default {
		decision = decision.stricter(Decision{Verdict: Ask, Grants: []Grant{
			{ID: allowSession, Label: "Apply the rest, review afterwards", acceptEdits: true},
		}})
	}
	return decision
}

// guardEdit is what the file's protection demands of a write in any mode.
func (f file) guardEdit() Decision {
	switch f.edit {
	case Refuse:
		return refuse("%s is %s, so it cannot be changed. Tell the user what to change in it.", f.shown, f.what)
	case Ask:
		return ask("%s is %s.", f.shown, f.what)
	}
	return Decision{Verdict: Allow}
}

func inSafeRoot(cfg *config.Config, resolved string) bool {
	roots := filepath.SplitList(cfg.Env("HERMES_WRITE_SAFE_ROOT"))
	return len(roots) == 0 || slices.ContainsFunc(roots, func(root string) bool {
		return root != "" && fspath.Within(fspath.Resolve(root), resolved)
	})
}
