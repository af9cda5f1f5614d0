package checkpoints

import (
	"context"
	"slices"
	"sync"

	"hermes-acp/internal/sqlitedb"
)

// running is the commands of this process that have begun, oldest first. A turn may write while one of
// its own commands runs, as when a script calls a tool. Steps are undone in the order of their
// ids, so what that command has done to a path so far is recorded first, as a lead-in.
type running struct {
	mu       sync.Mutex
	commands []*Command
	// recording is held from reading a path's steps to adding more, so that two commands do not record one change.
	recording sync.Mutex
}

func (r *running) add(c *Command) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.commands = append(r.commands, c)
}

func (r *running) remove(c *Command) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.commands = slices.DeleteFunc(r.commands, func(other *Command) bool { return other == c })
}

// oldest returns the longest-running command of a turn, or nil.
func (r *running) oldest(turn string) *Command {
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := slices.IndexFunc(r.commands, func(c *Command) bool { return c.turn.ID == turn }); i >= 0 {
		return r.commands[i]
	}
	return nil
}

// leadIns returns the steps by which the command brought paths to where the next steps find them.
func (c *Command) leadIns(ctx context.Context, next []step) ([]step, error) {
	indexes := map[string]*rootIndex{}
	for _, root := range c.roots {
		indexes[root.path] = newRootIndex(root)
	}
	var changes []discrepancy
	for i, s := range next {
		index := indexes[c.rootOf(s.path)]
		if index == nil || s.before.kind == Unknown || i > 0 && next[i-1].path == s.path {
			continue
		}
		if then := index.stateOf(s.path); then.kind != Unknown {
			changes = append(changes, discrepancy{s.path, then.dirent(s.ignored), s.before.dirent(s.ignored)})
		}
	}
	steps, _, err := c.attribute(ctx, changes)
	return steps, err
}

func (s state) dirent(ignored bool) dirent {
	return dirent{stamp: stamp{kind: s.kind, mode: s.mode}, hash: s.hash, ignored: ignored}
}

// recordLeadIns goes by the disk, since an edit may start from unsaved typing.
func (c *Command) recordLeadIns(ctx context.Context, changes []Change) error {
	c.store.running.recording.Lock()
	defer c.store.running.recording.Unlock()
	batch := c.store.newBatch()
	defer batch.close()
	next := make([]step, len(changes))
	for i, change := range changes {
		onDisk, err := readContent(change.Path, c.store.maxFileBytes)
		if err != nil {
			return err
		}
		next[i].path = change.Path
		if next[i].before, err = batch.keep(ctx, onDisk); err != nil {
			return err
		}
	}
	steps, err := c.leadIns(ctx, next)
	if err != nil || len(steps) == 0 {
		return err
	}
	if err := batch.commit(ctx, nil); err != nil {
		return err
	}
	if _, err := c.store.countSteps(ctx, steps); err != nil {
		return err
	}
	return c.store.db.Write(ctx, func(tx *sqlitedb.Tx) error { return c.turn.insertSteps(tx, steps) })
}
