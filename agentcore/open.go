package agentcore

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/uuid"

	"hermes-acp/agentcore/mcp"
	"hermes-acp/agentcore/state"
)

// ErrBadRequest marks an error in what a front end asked for.
var ErrBadRequest = errors.New("invalid request")

// Options say where a session works and who sees it.
type Options struct {
	// Dir is the session's folder, and ExtraRoots the workspace's others.
	Dir        string
	ExtraRoots []string
	// Source is stored with a new session: "acp" from an editor, "cli" from a terminal.
	Source   string
	Frontend Frontend
	// MCPServers are the editor's, used beside those of config.yaml.
	MCPServers []mcp.Server
	// Replay shows a loaded session's conversation before Load returns.
	Replay bool

	// delegation is set for a subagent.
	delegation *delegation
	// rescued is the id that a shell command named. Such a session starts no MCP server.
	rescued string
}

func (o Options) roots() []string {
	var roots []string
	for _, root := range append([]string{o.Dir}, o.ExtraRoots...) {
		if root = filepath.Clean(root); !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	return roots
}

// check refuses folders that cannot be worked in. A stored session's may have
// vanished: it must still load, so that a rollback can bring them back.
func (o Options) check(mustExist bool) error {
	for _, root := range o.roots() {
		if !filepath.IsAbs(root) {
			return fmt.Errorf("%w: the folder %q must be an absolute path", ErrBadRequest, root)
		}
		if info, err := os.Stat(root); mustExist && (err != nil || !info.IsDir()) {
			return fmt.Errorf("%w: %s is not a folder. Open one that exists", ErrBadRequest, root)
		}
	}
	return nil
}

// NewSessionID returns an id for [Agent.NewSession].
func NewSessionID() string { return uuid.NewString() }

// NewSession starts a conversation. It is stored with its first message.
func (a *Agent) NewSession(id string, opts Options) (*Session, error) {
	if err := opts.check(true); err != nil {
		return nil, err
	}
	a.state.warm(a.ctx)
	a.checkpoints.warm(a.ctx)
	s := a.newSession(id, opts)
	a.remember(s)
	return s, nil
}

// Load opens a stored session, in place of any open one with that id.
func (a *Agent) Load(ctx context.Context, id string, opts Options) (*Session, error) {
	if err := opts.check(false); err != nil {
		return nil, err
	}
	a.checkpoints.warm(a.ctx)
	previous, _ := a.Session(id)
	if previous != nil {
		previous.Close()
	}
	db, err := a.state.get(ctx)
	if err != nil {
		return nil, err
	}
	row, err := db.Get(ctx, id)
	neverStored := previous != nil && errors.Is(err, state.ErrNotFound)
	if err != nil && !neverStored {
		return nil, describeMissing(err, id)
	}
	s := a.newSession(id, opts)
	if !neverStored {
		if err := s.restore(ctx, db, row, opts.Replay); err != nil {
			s.Close()
			return nil, err
		}
	}
	a.remember(s)
	return s, nil
}

func (s *Session) restore(ctx context.Context, db *state.DB, row state.Session, replay bool) error {
	transcript, err := s.history.load(ctx, db)
	if err != nil {
		return err
	}
	s.usage = row.Usage
	if replay {
		s.replay(ctx, row.Title, transcript)
	}
	s.restoreModel(row)
	if replay {
		s.relay.start()
		s.relay.flush(ctx)
	}
	return nil
}

func (a *Agent) remember(s *Session) {
	a.mu.Lock()
	replaced := a.sessions[s.id]
	a.sessions[s.id] = s
	a.mu.Unlock()
	if replaced != nil {
		replaced.Close()
	}
}

func (a *Agent) forget(s *Session) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.sessions[s.id] == s {
		delete(a.sessions, s.id)
	}
}
