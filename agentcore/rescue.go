package agentcore

import (
	"context"
	"fmt"
	"slices"

	"hermes-acp/agentcore/event"
	"hermes-acp/agentcore/upstreamstore"
	"hermes-acp/checkpoints"
	"hermes-acp/internal/fspath"
)

// Rescue reaches a folder's checkpoints with no editor, and works even if state.db does not.
type Rescue struct {
	Agent *Agent
	// Dir is the folder whose checkpoints are meant.
	Dir string
	// Frontend is shown what a restore does.
	Frontend Frontend
}

// Checkpoints returns those of every session that worked in, above or under the folder, newest first.
// With all set, it returns those of every folder.
func (r Rescue) Checkpoints(ctx context.Context, all bool) ([]checkpoints.Checkpoint, error) {
	store, err := r.Agent.checkpoints.get(ctx)
	if err != nil {
		return nil, err
	}
	list, err := store.List("")
	dir := fspath.Resolve(r.Dir)
	related := func(root string) bool {
		root = fspath.Resolve(root)
		return fspath.Within(root, dir) || fspath.Within(dir, root)
	}
	slices.Reverse(list)
	return slices.DeleteFunc(list, func(c checkpoints.Checkpoint) bool { return !all && !slices.ContainsFunc(c.Roots, related) }), err
}

// Snapshots returns upstream's checkpoints of the folder, newest first.
func (r Rescue) Snapshots(ctx context.Context) ([]upstreamstore.Snapshot, error) {
	return upstreamstore.List(ctx, r.Agent.home, r.Dir)
}

// Restore rolls back to the checkpoint or snapshot whose id is request.Turn.
func (r Rescue) Restore(ctx context.Context, request Rollback) (*Restored, error) {
	return r.in(ctx, request.Turn, func(s *Session, snapshot *upstreamstore.Snapshot) (*Restored, error) {
		if request.Path != "" {
			request.Path = fspath.From(r.Dir, request.Path)
		}
		if snapshot != nil {
			return s.restoreSnapshot(ctx, *snapshot, request)
		}
		return s.Rollback(ctx, request)
	})
}

// Redo reverses the last restore in the session of a checkpoint or snapshot.
func (r Rescue) Redo(ctx context.Context, id string, force bool) (*Restored, error) {
	return r.in(ctx, id, func(s *Session, _ *upstreamstore.Snapshot) (*Restored, error) { return s.Redo(ctx, force) })
}

// in runs work in the session that an id belongs to.
func (r Rescue) in(ctx context.Context, id string, work func(*Session, *upstreamstore.Snapshot) (*Restored, error)) (*Restored, error) {
	owner, snapshot, err := r.find(ctx, id)
	if err != nil {
		return nil, err
	}
	opts := Options{Dir: owner.Roots[0], ExtraRoots: owner.Roots[1:], Frontend: r.Frontend, rescued: id}
	s, err := r.Agent.Load(ctx, owner.Session, opts)
	if err != nil { // With its conversation gone or unreadable, the files can still go back.
		s = r.Agent.newSession(owner.Session, opts)
	}
	defer s.Close()
	s.relay.start()
	result, err := work(s, snapshot)
	if err == nil {
		s.showDiffs("What would change", result.Diffs)
		s.show(event.Text(result.Summary + "\n"))
	}
	return result, err
}

func (r Rescue) find(ctx context.Context, id string) (checkpoints.Turn, *upstreamstore.Snapshot, error) {
	list, err := r.Checkpoints(ctx, true)
	if i := slices.IndexFunc(list, func(c checkpoints.Checkpoint) bool { return c.ID == id }); i >= 0 {
		return list[i].Turn, nil, nil
	}
	var snapshots []upstreamstore.Snapshot
	if err == nil {
		snapshots, err = r.Snapshots(ctx)
	}
	if i := slices.IndexFunc(snapshots, func(s upstreamstore.Snapshot) bool { return s.ID == id }); i >= 0 {
		return checkpoints.Turn{Session: "upstream " + snapshots[i].Dir, Roots: []string{snapshots[i].Dir}}, &snapshots[i], nil
	}
	if err == nil {
		err = fmt.Errorf("There is no checkpoint %q. hermes-acp checkpoints list shows their ids.", id)
	}
	return checkpoints.Turn{}, nil, err
}

// restoreSnapshot puts back the files that a snapshot has. As in upstream, files made since stay.
func (s *Session) restoreSnapshot(ctx context.Context, snapshot upstreamstore.Snapshot, r Rollback) (*Restored, error) {
	if r.KeepFiles {
		return nil, fmt.Errorf("%s is upstream's checkpoint, which holds files only.", snapshot.ID)
	}
	store, err := s.agent.checkpoints.get(ctx)
	if err != nil {
		return nil, err
	}
	under := snapshot.Dir
	if r.Path != "" {
		under = resolveParent(r.Path)
	}
	outcome, err := store.Replace(ctx, checkpoints.Replacement{
		Session: s.id, Preview: r.Preview,
		Contents: func(put func(string, checkpoints.Content)) error { return snapshot.Contents(ctx, under, put) },
	})
	if err != nil {
		return nil, err
	}
	result := &Restored{Outcome: outcome}
	if result.Summary = s.describeRollback(r, result); r.Preview {
		result.Diffs = s.outcomeDiffs(outcome)
	}
	return result, nil
}

// Check verifies the whole checkpoint store.
func (r Rescue) Check(ctx context.Context) (checkpoints.Checked, error) {
	store, err := r.Agent.checkpoints.get(ctx)
	if err != nil {
		return checkpoints.Checked{}, err
	}
	checked, err := store.Check(ctx)
	return checked, r.Agent.withRemedy(err)
}

// Prune enforces the configured limits now. With a path, it removes all that is stored of that instead.
func (r Rescue) Prune(ctx context.Context, path string) (_ checkpoints.Pruned, err error) {
	defer func() { err = r.Agent.withRemedy(err) }()
	cfg, err := r.Agent.source.Current() // The defaults may keep less than the user asked for.
	if err != nil && path == "" {
		return checkpoints.Pruned{}, err
	}
	store, err := r.Agent.checkpoints.get(ctx)
	if err != nil {
		return checkpoints.Pruned{}, err
	}
	if path != "" {
		return store.Purge(ctx, resolveParent(fspath.From(r.Dir, path)))
	}
	defer store.MarkPruned()
	return store.Prune(ctx, retention(cfg))
}
