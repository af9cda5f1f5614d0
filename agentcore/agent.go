// Package agentcore is the agent: sessions, the turn loop and slash commands.
// It knows no protocol; each front end implements [Frontend].
package agentcore

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/provider"
	"hermes-acp/agentcore/shell"
	"hermes-acp/agentcore/state"
	"hermes-acp/checkpoints"
)

// ErrNoSession means that no session has the id or name given.
var ErrNoSession = errors.New("no such session")

var maxFileMB = config.Declare("checkpoints.max_file_size_mb", 10, "Largest file whose contents a checkpoint keeps, in MB.")

// Agent is what the sessions of one process share. It opens nothing until a
// session needs it, so that a server can answer its handshake at once.
type Agent struct {
	home   config.Home
	source *config.Source

	// ctx bounds work that outlives a request.
	ctx  context.Context
	stop context.CancelFunc

	state       *lazy[*state.DB]
	checkpoints *lazy[*checkpoints.Store]

	mu       sync.Mutex
	login    *shell.Login
	sessions map[string]*Session
}

// New returns an agent that keeps its settings and history in home.
func New(home config.Home) *Agent {
	a := &Agent{home: home, source: config.NewSource(home), sessions: map[string]*Session{}}
	a.ctx, a.stop = context.WithCancel(context.Background())
	a.state = newLazy(func(ctx context.Context) (*state.DB, error) {
		return state.Open(ctx, a.lastGoodConfig())
	})
	a.checkpoints = newLazy(a.openCheckpoints)
	return a
}

// Home returns the folder that the agent keeps its settings and history in.
func (a *Agent) Home() config.Home { return a.home }

func (a *Agent) checkpointPath() string { return filepath.Join(a.home.Private(), "checkpoints") }

// checkpointDir makes sure that the folder above the store is private.
func (a *Agent) checkpointDir() (string, error) {
	_, err := a.home.EnsurePrivate()
	return a.checkpointPath(), err
}

func (a *Agent) openCheckpoints(context.Context) (*checkpoints.Store, error) {
	dir, err := a.checkpointDir()
	if err != nil {
		return nil, err
	}
	limits := checkpoints.Limits{MaxFileBytes: int64(maxFileMB.Get(a.lastGoodConfig())) << 20}
	return checkpoints.Open(dir, limits)
}

// lastGoodConfig serves work that must go on while config.yaml is broken, such
// as a rollback. The next turn reports the fault.
func (a *Agent) lastGoodConfig() *config.Config {
	cfg, _ := a.source.Current()
	return cfg
}

func (a *Agent) loginShell() *shell.Login {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.login == nil {
		a.login = shell.NewLogin(a.lastGoodConfig())
	}
	return a.login
}

// CheckSetup reports what stands between the user and a first turn.
func (a *Agent) CheckSetup() error {
	cfg, err := a.source.Current()
	if err == nil {
		_, err = provider.Resolve(cfg, "")
	}
	return err
}

// Session returns a session that is open in this process.
func (a *Agent) Session(id string) (*Session, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if s := a.sessions[id]; s != nil {
		return s, nil
	}
	return nil, fmt.Errorf("%w: %q is not open. Load it, or start a new one", ErrNoSession, id)
}

// Close cancels every turn, saves what it had done and ends its processes.
func (a *Agent) Close() error {
	a.mu.Lock()
	sessions, login := slices.Collect(maps.Values(a.sessions)), a.login
	a.mu.Unlock()
	var closing sync.WaitGroup
	for _, s := range sessions {
		closing.Go(s.Close)
	}
	closing.Wait()
	a.stop()
	if login != nil {
		login.Close()
	}
	return errors.Join(a.state.close(), a.checkpoints.close())
}
