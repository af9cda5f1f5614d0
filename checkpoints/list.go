package checkpoints

import (
	"context"
	"database/sql"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"time"
)

// Checkpoint is a turn that changed something.
type Checkpoint struct {
	Turn
	Detached bool // its turn has left the conversation
	Files    []FileChange
}

// FileChange sums up what one turn did to one path.
type FileChange struct {
	Path                             string
	Added, Removed                   int
	Created, Deleted, Binary, Undone bool
	ByCommand                        bool // it changed while a command ran
}

// List returns the checkpoints of a session, or of all if session is "", oldest first.
func (s *Store) List(session string) ([]Checkpoint, error) {
	ctx := context.Background()
	s.finishOrphans(ctx)
	where, args := "true", []any(nil)
	if session != "" {
		where, args = "session = ?", []any{session}
	}
	turns, err := queryAll(ctx, s.db, scanCheckpoint,
		`SELECT id, session, position, hash, prompt, time, roots, detached FROM turns WHERE `+where+` ORDER BY seq`, args...)
	if err != nil {
		return nil, err
	}
	steps, err := s.steps(ctx, `turn IN (SELECT id FROM turns WHERE `+where+`)`, args...)
	if err != nil {
		return nil, err
	}
	byTurn := groupBy(steps, func(s step) string { return s.turn })
	for i := range turns {
		turns[i].Files = s.fileChanges(ctx, byTurn[turns[i].ID])
	}
	return slices.DeleteFunc(turns, func(c Checkpoint) bool { return len(c.Files) == 0 }), nil
}

func scanCheckpoint(rows *sql.Rows, c *Checkpoint) error {
	var micros int64
	var roots []byte
	if err := rows.Scan(&c.ID, &c.Session, &c.Position, &c.Hash, &c.Prompt, &micros, &roots, &c.Detached); err != nil {
		return err
	}
	c.Time = time.UnixMicro(micros)
	return json.Unmarshal(roots, &c.Roots)
}

func (s *Store) fileChanges(ctx context.Context, steps []step) []FileChange {
	groups := byPath(steps)
	paths := slices.Sorted(maps.Keys(groups))
	parents := parentsOf(paths)
	var files []FileChange
	for _, path := range paths {
		steps := groups[path]
		first, last := steps[0].before, steps[len(steps)-1].after
		if parents[path] && onlyFolder(first, last) {
			continue
		}
		file := FileChange{Path: path, Undone: !slices.ContainsFunc(steps, func(s step) bool { return !s.undone })}
		file.ByCommand = slices.ContainsFunc(steps, func(s step) bool { return s.command })
		file.Created = first.kind == Absent && last.kind != Absent
		file.Deleted = first.kind != Absent && last.kind == Absent
		for len(steps) > 0 {
			run := joined(steps)
			lines := s.countRun(ctx, run)
			file.Added, file.Removed, file.Binary = file.Added+lines.added, file.Removed+lines.removed, file.Binary || lines.binary
			steps = steps[len(run):]
		}
		files = append(files, file)
	}
	return files
}

// joined returns the leading steps that act as one. A gap between two steps is somebody else's edit.
func joined(steps []step) []step {
	n := 1
	for n < len(steps) && steps[n-1].after.is(steps[n].before) {
		n++
	}
	return steps[:n]
}

// countRun counts the net change of joined steps. Damaged contents must not hide the list, so then the last step stands in.
func (s *Store) countRun(ctx context.Context, run []step) lineCounts {
	last := run[len(run)-1]
	if len(run) == 1 {
		return last.lines
	}
	before, after, err := s.loadBoth(ctx, run[0].before, last.after)
	if err != nil {
		return last.lines
	}
	return countLines(before, after)
}

// onlyFolder reports whether a change does nothing but make or remove a folder.
// Such a change goes without saying when a path inside the folder is listed.
func onlyFolder(a, b state) bool {
	return a.kind == Absent && b.kind == Dir || a.kind == Dir && b.kind == Absent
}

// parentsOf returns every folder above any of the paths.
func parentsOf(paths []string) map[string]bool {
	parents := map[string]bool{}
	for _, path := range paths {
		for dir := filepath.Dir(path); !parents[dir]; dir = filepath.Dir(dir) {
			parents[dir] = true
		}
	}
	return parents
}
