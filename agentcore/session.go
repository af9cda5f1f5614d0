package agentcore

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"hermes-acp/agentcore/approval"
	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/event"
	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/provider"
	"hermes-acp/agentcore/shell"
	"hermes-acp/agentcore/state"
	"hermes-acp/agentcore/workspace"
	"hermes-acp/internal/wording"
)

// count writes a number with its noun, in the many messages that have one.
var count = wording.Count

// closeLimit is how long a closing session may take to stop and save its turn.
const closeLimit = 4 * time.Second

// Session is one conversation in one workspace, shown in one front end.
type Session struct {
	agent *Agent
	id    string
	// options are those that the session was opened with.
	options Options
	// roots are the workspace's folders, the session's own first.
	roots []string

	front     Frontend
	relay     *relay
	queue     queue
	history   *history
	policy    *approval.Policy
	workspace *workspace.Workspace
	shell     *shell.Session
	parts     []part
	closing   sync.Once
	// asking has room for the one question that may be open.
	asking chan struct{}
	// fixedModel, if set, is a subagent's model.
	fixedModel *provider.Model

	// snapshot is the configuration that the current turn began with.
	snapshot atomic.Pointer[config.Config]
	// system is built once, so that every request starts with the same bytes.
	system           string
	warnedUnrecorded sync.Once

	mu sync.Mutex
	// modelChoice is "provider:model", or empty to follow config.yaml.
	modelChoice string
	usage       llm.Usage
	contextUsed int
	// sharedPrompts is history.prompts as the slot's holder last shared it.
	sharedPrompts []*llm.Message
}

func (a *Agent) newSession(id string, opts Options) *Session {
	s := &Session{
		agent: a, id: id, options: opts, roots: opts.roots(),
		front: opts.Frontend, relay: &relay{front: opts.Frontend}, asking: make(chan struct{}, 1),
	}
	s.snapshot.Store(a.lastGoodConfig())
	s.history = &history{session: s, journal: journal{agent: a}}
	if d := opts.delegation; d != nil {
		s.policy, s.workspace = d.parent.policy, d.parent.workspace
	} else {
		s.policy, s.workspace = approval.NewPolicy(a.home, s.roots), workspace.New(s.roots, opts.Frontend)
	}
	s.shell = shell.NewSession(a.loginShell(), s.Dir())
	s.openParts()
	return s
}

// ID returns the id that the session is stored under.
func (s *Session) ID() string { return s.id }

// Dir returns the session's folder.
func (s *Session) Dir() string { return s.roots[0] }

// Announce lets the session's events through, starting with its commands. A
// front end calls it once it can place them.
func (s *Session) Announce() {
	s.show(s.Commands())
	if _, err := s.agent.source.Current(); err != nil {
		s.warn("%v", err)
	}
	s.relay.start()
}

// Cancel ends the running turn and drops the prompts queued behind it.
func (s *Session) Cancel() { s.queue.cancelAll() }

// Close cancels the session's work, saves it and ends its processes.
func (s *Session) Close() {
	s.closing.Do(func() {
		ctx, cancel := context.WithTimeout(context.Background(), closeLimit)
		defer cancel()
		s.queue.close(ctx)
		_ = s.history.journal.flush(ctx) // The turn has reported any fault.
		for _, p := range slices.Backward(s.parts) {
			if p.close != nil {
				p.close()
			}
		}
		s.shell.Close()
		s.relay.flush(ctx)
		s.agent.forget(s)
	})
}

func (s *Session) config() *config.Config { return s.snapshot.Load() }

func (s *Session) show(e event.Event) { s.relay.show(e) }

// say answers a slash command, in Markdown.
func (s *Session) say(format string, args ...any) { s.show(event.Text(fmt.Sprintf(format, args...))) }

func (s *Session) inform(format string, args ...any) {
	s.show(event.Notice{Text: fmt.Sprintf(format, args...)})
}

func (s *Session) warn(format string, args ...any) {
	s.show(event.Notice{Warning: true, Text: fmt.Sprintf(format, args...)})
}

// row describes the session for state.db.
func (s *Session) row() state.Session {
	row := state.Session{ID: s.id, Source: s.options.Source, Cwd: s.Dir(), Roots: s.roots[1:], Started: time.Now()}
	if model, err := s.model(); err == nil {
		row.Model, row.Provider, row.BaseURL, row.APIMode = model.Name, model.Provider, model.BaseURL, model.APIMode
	}
	row.Effort, row.Speed = stateOf[*modelTuning](s).chosen()
	return row
}
