package approval

import (
	"fmt"
	"slices"
	"sync"

	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/sandbox"
	"hermes-acp/internal/fspath"
)

// Verdict is the answer to an Effect. A greater one is stricter.
type Verdict int

// The verdicts.
const (
	Allow Verdict = iota + 1
	Ask
	Refuse
)

// Decision is a verdict with what the session needs to act on it.
type Decision struct {
	Verdict Verdict
	// Reason is a sentence for the user and the model. It is empty for Allow,
	// and for an ordinary question.
	Reason string
	// Grants are the answers to offer besides yes and no.
	Grants []Grant
	// Env holds NAME=value pairs with which the command must run.
	Env []string
	// ReadOnly marks a command that is known not to write.
	ReadOnly bool
}

func ask(format string, args ...any) Decision {
	return Decision{Verdict: Ask, Reason: fmt.Sprintf(format, args...)}
}

func refuse(format string, args ...any) Decision {
	return Decision{Verdict: Refuse, Reason: fmt.Sprintf(format, args...)}
}

// stricter prefers d when both are as strict.
func (d Decision) stricter(other Decision) Decision {
	if other.Verdict > d.Verdict {
		return other
	}
	return d
}

const planAdvice = "Describe the change instead; the user can switch modes to apply it."

// Policy holds one session's permissions. It is safe for concurrent use.
type Policy struct {
	roots  []string // links resolved
	store  store
	places func() places

	mu           sync.Mutex
	mode         Mode
	sessionRules []string
	// sandboxLost is true from finding that Auto cannot be enforced until a mode is chosen.
	sandboxLost bool
	// rejected is true once the user has said no in this turn, and
	// rejectedPaths are the resolved files concerned.
	rejected      bool
	rejectedPaths []string
}

// NewPolicy starts a session whose folder is roots[0], in the mode remembered
// for that folder. It reads nothing from the project.
func NewPolicy(home config.Home, roots []string) *Policy {
	p := &Policy{mode: Default, places: sync.OnceValue(func() places { return protectedPlaces(home) })}
	for _, root := range roots {
		p.roots = append(p.roots, fspath.Resolve(root))
	}
	p.store = store{home: home, project: p.roots[0]}
	// A damaged file grants nothing; Rules and Grant report it.
	if saved, err := p.store.load(); err == nil && slices.Contains([]Mode{AcceptEdits, Auto, Plan}, saved.Mode) {
		p.mode = saved.Mode
	}
	if p.mode == Auto {
		sandbox.Expect()
	}
	return p
}

// Mode returns the session's mode.
func (p *Policy) Mode() Mode {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.mode
}

// SetMode changes the mode of this session only.
func (p *Policy) SetMode(mode Mode) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.mode, p.sandboxLost = mode, false
}

// RememberMode makes new sessions in this folder start in the present mode,
// unless that is DontAsk.
func (p *Policy) RememberMode() error {
	mode := p.Mode()
	if mode == DontAsk {
		return nil
	}
	return p.store.update(func(saved *project) { saved.Mode = mode })
}

// Rejected notes that the user said no, so that the model cannot reach the
// same end unasked by another route before the turn is over.
func (p *Policy) Rejected(e Effect) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.rejected = true
	if e.Kind == Edit {
		for _, path := range e.Paths {
			p.rejectedPaths = append(p.rejectedPaths, fspath.Resolve(path))
		}
	}
}

// NewTurn forgets the last turn's rejections.
func (p *Policy) NewTurn() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.rejected, p.rejectedPaths = false, nil
}

// Decide says whether an effect may happen.
func (p *Policy) Decide(cfg *config.Config, e Effect) Decision {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case e.Kind == Harmless:
		return Decision{Verdict: Allow}
	case e.Kind == Read:
		return p.decideRead(e.Paths)
	case e.Kind == Command:
		return p.decideCommand(cfg, e)
	case e.Kind == Network:
		return p.decideNetwork(e)
	case p.mode == Plan:
		return refuse("Plan mode allows no changes. %s", planAdvice)
	case e.Kind == Edit:
		return p.decideEdit(cfg, e.Paths)
	case e.Kind == Program:
		return p.decideProgram(cfg, e)
	case e.Kind == Keep, e.Kind == Schedule && p.mode == DontAsk && !p.rejected:
		return Decision{Verdict: Allow}
	case e.Kind == Schedule:
		return Decision{Verdict: Ask}
	}
	return ask("This tool does not say what it would do.")
}

func (p *Policy) inWorkspace(resolved string) bool {
	return slices.ContainsFunc(p.roots, func(root string) bool { return fspath.Within(root, resolved) })
}
