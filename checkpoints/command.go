package checkpoints

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"hermes-acp/internal/sqlitedb"
)

// heartbeat is how often a running command's lock is touched, which dates its owner's death.
const heartbeat = 5 * time.Second

// Command is the open record of something that may write anywhere in a scope.
// It belongs to one goroutine at a time, and any number may be open at once.
type Command struct {
	// Gaps are the paths that were found not to be covered, in order.
	Gaps []Gap

	store *Store
	name  string
	turn  Turn
	scope Scope
	// lastStep and lastSave are the newest of their kind from before the first scan.
	lastStep, lastSave int64
	roots              []commandRoot
	lock               *flock.Flock
	stopHeartbeat      context.CancelFunc
	// unwatched is when nobody was left to see the command end. It is zero while its owner lives.
	unwatched time.Time
}

// commandRoot is one root as it was before the command.
type commandRoot struct {
	path   string
	before snapshot
	repos  []repoMark
}

// BeginCommand saves what a command could destroy, and must succeed before the command starts.
// While many files are being read, progress is told how many, from any goroutine.
// Finish must follow. A nil Recorder returns a nil Command.
func (r *Recorder) BeginCommand(ctx context.Context, scope Scope, progress func(files int)) (*Command, error) {
	if r == nil {
		return nil, nil
	}
	if r.err != nil {
		return nil, notSaved(r.err)
	}
	r.store.finishOrphans(ctx)
	c := &Command{store: r.store, name: strings.ToLower(rand.Text()), turn: r.turn, scope: scope.resolved()}
	if owned, err := c.own(); !owned {
		return nil, notSaved(errors.Join(errors.New("the command's record cannot be locked"), err))
	}
	var beating context.Context
	beating, c.stopHeartbeat = context.WithCancel(context.Background())
	go c.beat(beating)
	if err := c.begin(ctx, progress); err != nil {
		// Should this fail too, whoever finds the record sees that the command never started.
		c.disown(c.store.db.Write(context.WithoutCancel(ctx), c.remove) == nil)
		return nil, notSaved(err)
	}
	c.store.running.add(c)
	return c, nil
}

func (c *Command) own() (owned bool, err error) {
	if c.lock, err = c.store.lockFile("command-" + c.name); err != nil {
		return false, err
	}
	return c.lock.TryLock()
}

func (c *Command) disown(closed bool) {
	c.store.running.remove(c)
	if c.stopHeartbeat != nil {
		c.stopHeartbeat()
	}
	_ = c.lock.Unlock()
	if closed {
		_ = os.Remove(c.lock.Path()) // with its record gone, a leftover is harmless
	}
}

func (c *Command) beat(ctx context.Context) {
	ticker := time.NewTicker(heartbeat)
	defer ticker.Stop()
	for {
		select {
		case now := <-ticker.C:
			_ = os.Chtimes(c.lock.Path(), now, now) // a missed beat only makes recovery more cautious
		case <-ctx.Done():
			return
		}
	}
}

func (c *Command) begin(ctx context.Context, progress func(int)) error {
	if err := c.open(ctx); err != nil {
		return err
	}
	release, err := c.store.holdContents(ctx)
	if err != nil {
		return err
	}
	defer release()
	for _, root := range c.scope.Roots {
		if err := c.scanBefore(ctx, root, progress); err != nil {
			return err
		}
	}
	return nil
}

// open waits out a running restore, whose steps are older than its writes.
func (c *Command) open(ctx context.Context) error {
	unlock, err := c.store.lockRestores(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	turn, turnErr := json.Marshal(c.turn)
	scope, scopeErr := json.Marshal(c.scope)
	if err := errors.Join(turnErr, scopeErr); err != nil {
		return err
	}
	return c.store.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		return tx.QueryRow(`INSERT INTO commands (name, session, turn, scope, last_step, last_save)
			VALUES (?, ?, ?, ?, (SELECT coalesce(max(id), 0) FROM steps), (SELECT coalesce(max(id), 0) FROM saves))
			RETURNING last_step, last_save`, c.name, c.turn.Session, string(turn), string(scope)).Scan(&c.lastStep, &c.lastSave)
	})
}

func (c *Command) scanBefore(ctx context.Context, root string, progress func(int)) error {
	job := &scan{root: root, scope: c.scope, progress: progress}
	var gaps []Gap
	var repos []repoMark
	err := c.store.rescan(ctx, job, func(tx *sqlitedb.Tx, v version) error {
		var nested []string
		gaps, nested = job.result.survey()
		repos = markRepos(root, nested)
		encoded, err := json.Marshal(repos)
		if err == nil {
			_, err = tx.Exec(`INSERT INTO command_roots (command, baseline, generation, repos) VALUES (?, ?, ?, ?)`,
				c.name, v.baseline, v.generation, string(encoded))
		}
		return err
	})
	for _, gap := range gaps {
		if c.rootOf(gap.Path) == root {
			c.Gaps = append(c.Gaps, gap)
		}
	}
	c.roots = append(c.roots, commandRoot{root, job.result, repos})
	return err
}

// Finish records what has changed since BeginCommand. A cancel does not stop it, since the changes
// are made. If it fails the record stays open, and is finished when the store is next used.
func (c *Command) Finish(ctx context.Context) (*Report, error) {
	report, err := c.finish(context.WithoutCancel(ctx))
	if c.disown(err == nil); err != nil {
		return nil, fmt.Errorf("what the command changed could not be recorded yet: %w", err)
	}
	return report, nil
}

func (c *Command) finish(ctx context.Context) (*Report, error) {
	release, err := c.store.holdContents(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	differences, err := c.scanAfter(ctx)
	if err != nil {
		return nil, err
	}
	return c.record(ctx, differences)
}

func (c *Command) record(ctx context.Context, differences []discrepancy) (*Report, error) {
	c.store.running.recording.Lock()
	defer c.store.running.recording.Unlock()
	own, gaps, err := c.attribute(ctx, differences)
	var steps []step
	if outer := c.store.running.oldest(c.turn.ID); err == nil && outer != nil && outer != c {
		steps, err = outer.leadIns(ctx, own)
	}
	if err != nil {
		return nil, err
	}
	leadIns := len(steps)
	steps = append(steps, own...)
	damaged, err := c.store.countSteps(ctx, steps)
	if err != nil {
		return nil, err
	}
	err = c.store.db.Write(ctx, func(tx *sqlitedb.Tx) error { return c.close(tx, steps, len(damaged) > 0) })
	return c.store.report(steps[leadIns:], append(gaps, damaged...)), err
}

func (c *Command) scanAfter(ctx context.Context) (all []discrepancy, err error) {
	for _, root := range c.roots {
		job := &scan{root: root.path, scope: c.scope, second: true, old: root.before}
		if err := c.store.rescan(ctx, job, nil); err != nil {
			return nil, err
		}
		for _, d := range compare(root.before, job.result) {
			if len(c.roots) == 1 || c.rootOf(d.path) == root.path {
				all = append(all, d)
			}
		}
	}
	return all, nil
}

// close swaps the open record for its steps, unless its session has been deleted meanwhile.
func (c *Command) close(tx *sqlitedb.Tx, steps []step, damaged bool) error {
	var open bool
	if err := tx.QueryRow(`SELECT EXISTS (SELECT 1 FROM commands WHERE name = ?)`, c.name).Scan(&open); err != nil || !open {
		return err
	}
	if damaged {
		if _, err := tx.Exec(`UPDATE baselines SET suspect = true`); err != nil {
			return err
		}
	}
	if err := c.turn.insertSteps(tx, steps); err != nil {
		return err
	}
	return c.remove(tx)
}

// remove deletes the open record, and what was kept only for it.
func (c *Command) remove(tx *sqlitedb.Tx) error {
	if _, err := tx.Exec(`DELETE FROM commands WHERE name = ?`, c.name); err != nil {
		return err
	}
	if _, err := tx.Exec(`DELETE FROM saves WHERE NOT EXISTS (SELECT 1 FROM commands WHERE last_save < saves.id)`); err != nil {
		return err
	}
	return dropDeadFolders(tx)
}
