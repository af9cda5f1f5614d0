package checkpoints

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"log/slog"
	"os"
	"time"
)

// finishOrphans finishes the commands whose process died. One that cannot be finished
// now must not stand in the way of other work, and is tried again next time.
func (s *Store) finishOrphans(ctx context.Context) {
	commands, err := s.openCommands(ctx)
	for _, c := range commands {
		err = errors.Join(err, c.finishIfOrphaned(ctx))
	}
	if err != nil && ctx.Err() == nil {
		slog.Warn("an interrupted command could not be recorded", "error", err)
	}
}

// openCommands returns the open records, without their roots.
func (s *Store) openCommands(ctx context.Context) ([]Command, error) {
	return queryAll(ctx, s.db, func(rows *sql.Rows, c *Command) error {
		var turn, scope []byte
		c.store = s
		if err := rows.Scan(&c.name, &turn, &scope, &c.lastStep, &c.lastSave); err != nil {
			return err
		}
		return errors.Join(json.Unmarshal(turn, &c.turn), json.Unmarshal(scope, &c.scope))
	}, `SELECT name, turn, scope, last_step, last_save FROM commands ORDER BY rowid`)
}

func (c *Command) finishIfOrphaned(ctx context.Context) (err error) {
	if owned, err := c.own(); !owned {
		return err
	}
	defer func() { c.disown(err == nil) }()
	info, err := os.Stat(c.lock.Path())
	if err != nil {
		return err
	}
	c.unwatched = info.ModTime().Add(2 * heartbeat)
	if err := c.loadRoots(ctx); err != nil {
		return err
	}
	if len(c.roots) < len(c.scope.Roots) { // it never started, or has just been finished
		return c.store.db.Write(ctx, c.remove)
	}
	_, err = c.finish(ctx)
	return err
}

func (c *Command) loadRoots(ctx context.Context) (err error) {
	versions := map[string]version{}
	c.roots, err = queryAll(ctx, c.store.db, func(rows *sql.Rows, root *commandRoot) error {
		var v version
		var repos []byte
		if err := rows.Scan(&root.path, &v.baseline, &v.generation, &repos); err != nil {
			return err
		}
		versions[root.path] = v
		return json.Unmarshal(repos, &root.repos)
	}, `SELECT root, baseline, held.generation, repos FROM command_roots AS held JOIN baselines ON id = baseline WHERE command = ?`, c.name)
	for i := 0; i < len(c.roots) && err == nil; i++ {
		c.roots[i].before, err = c.store.loadSnapshot(ctx, versions[c.roots[i].path])
	}
	return err
}

// cameLate reports whether a file changed so long after the command's owner died that the user may have done it.
func (c *Command) cameLate(after *dirent) bool {
	return !c.unwatched.IsZero() && time.Unix(0, after.ctime).After(c.unwatched)
}
