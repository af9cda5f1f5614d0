package lsp

import (
	"context"
	"errors"
	"slices"

	"hermes-acp/agentcore"
	"hermes-acp/agentcore/event"
	"hermes-acp/agentcore/state"
	"hermes-acp/checkpoints"
	"hermes-acp/internal/fspath"
)

// How far back rollback looks: among the newest sessions anywhere, the newest in these folders.
const (
	maxSessionsListed = 1000
	maxSessionsOpened = 10
)

var errTurnRunning = errors.New("A turn is running. Let it finish, or stop it first.")

// history is the recent sessions of some folders, whichever process ran them.
type history struct {
	server *server
	roots  []string
	// sessions are newest first.
	sessions []*agentcore.Session
	borrowed []*agentcore.Session
}

// checkpoint is a turn whose changes are still in the files.
type checkpoint struct {
	agentcore.Turn
	session *agentcore.Session
}

// bystander is the front end of a session that is opened only to be rolled back.
type bystander struct{ *buffers }

func (bystander) Show(event.Event) {}

func (bystander) Ask(context.Context, event.Approval) (event.Answer, error) {
	return event.Answer{}, event.ErrNobodyToAsk
}

// withHistory runs work in the background, on the sessions of a target's folders.
func (s *server) withHistory(t target, work func(context.Context, *history) error) error {
	roots, err := s.rootsFor(t)
	if err != nil {
		return err
	}
	if len(s.jobs) > 0 {
		return errTurnRunning
	}
	s.dropMenus()
	s.background(func(ctx context.Context) error {
		s.browsing.Lock()
		defer s.browsing.Unlock()
		h := &history{server: s, roots: roots}
		defer h.close()
		if err := h.load(ctx); err != nil {
			return err
		}
		return work(ctx, h)
	})
	return nil
}

func (h *history) load(ctx context.Context) error {
	query := state.Query{}
	for listed := 0; listed < maxSessionsListed; {
		rows, next, err := h.server.agent.List(ctx, query)
		if err != nil {
			return err
		}
		for _, row := range rows {
			if len(h.sessions) < maxSessionsOpened && h.concerns(row) {
				if err := h.open(ctx, row); err != nil {
					return err
				}
			}
		}
		if listed, query.Cursor = listed+len(rows), next; next == "" || len(h.sessions) == maxSessionsOpened {
			break
		}
	}
	return nil
}

// concerns reports whether a session worked in one of the folders, above it or below it.
func (h *history) concerns(row state.Session) bool {
	return row.Cwd != "" && slices.ContainsFunc(append(row.Roots, row.Cwd), func(dir string) bool {
		dir = fspath.Resolve(dir)
		return h.holds(dir) || slices.ContainsFunc(h.roots, func(root string) bool { return fspath.Within(dir, fspath.Resolve(root)) })
	})
}

func (h *history) holds(path string) bool {
	return slices.ContainsFunc(h.roots, func(root string) bool { return fspath.Within(fspath.Resolve(root), path) })
}

func (h *history) open(ctx context.Context, row state.Session) error {
	session, err := h.server.agent.Session(row.ID)
	if err != nil {
		opts := agentcore.Options{Dir: row.Cwd, ExtraRoots: row.Roots, Frontend: bystander{h.server.newBuffers()}}
		if session, err = h.server.agent.Load(ctx, row.ID, opts); err != nil {
			return err
		}
		h.borrowed = append(h.borrowed, session)
	}
	h.sessions = append(h.sessions, session)
	return nil
}

func (h *history) close() {
	for _, session := range h.borrowed {
		session.Close()
	}
}

// checkpoints returns the turns that changed path, or if it is empty anything in
// the folders, newest first.
func (h *history) checkpoints(ctx context.Context, path string) (list []checkpoint, err error) {
	counts := func(file checkpoints.FileChange) bool {
		return !file.Undone && (file.Path == path || path == "" && h.holds(file.Path))
	}
	for _, session := range h.sessions {
		turns, err := session.Timeline(ctx)
		if err != nil {
			return nil, err
		}
		for _, turn := range turns {
			if slices.ContainsFunc(turn.Files, counts) {
				list = append(list, checkpoint{turn, session})
			}
		}
	}
	slices.SortStableFunc(list, func(a, b checkpoint) int { return b.Time.Compare(a.Time) })
	return list, nil
}

// redoable returns the session with a rollback to reverse, or nil. The one last
// rolled back from this editor comes first.
func (h *history) redoable(ctx context.Context) (found *agentcore.Session, err error) {
	var last string
	h.server.locked(func() { last = h.server.rolledBack })
	for _, session := range h.sessions {
		can, err := session.CanRedo(ctx)
		if err != nil {
			return nil, err
		}
		if can && (found == nil || session.ID() == last) {
			found = session
		}
	}
	return found, nil
}
