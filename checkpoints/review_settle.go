package checkpoints

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"hermes-acp/internal/linediff"
	"hermes-acp/internal/textfile"
)

// Errors of a selection that names nothing.
var (
	ErrStaleHunk     = errors.New("it has changed or been settled since it was listed")
	ErrNothingToUndo = errors.New("there is no reject to undo")
)

// Selection names pending changes: all of them, those in a file or folder, or some hunks of a file.
type Selection struct {
	Path  string
	Hunks []string
}

// Settled is what an accept, a reject or its undo did.
type Settled struct {
	Files []SettledFile
}

// SettledFile is the part of a Settled that concerns one file.
type SettledFile struct {
	Path  string
	Hunks []Hunk
	// Sessions are those that made the file's pending changes.
	Sessions []string
	// Altered is true if the user had edited inside a pending hunk.
	Altered bool
	// Problem says why the file was left alone, or is empty.
	Problem string
}

// chosen is the selected part of one file's pending changes.
type chosen struct {
	difference
	SettledFile
	entry *entry
	all   bool
}

func (c chosen) edits() []linediff.Edit {
	edits := make([]linediff.Edit, len(c.Hunks))
	for i, hunk := range c.Hunks {
		edits[i] = hunk.Edit
	}
	return edits
}

// choose follows the selected files up to now, and hands over those with hunks.
func (r Review) choose(ctx context.Context, l *ledger, selection Selection, use func(chosen) error) error {
	entries, err := r.stored(ctx, selection.Path, repoCache{})
	if err != nil {
		return err
	}
	missing := slices.Clone(selection.Hunks)
	for _, stored := range entries {
		c, err := r.chooseIn(ctx, l, l.track(stored), selection.Hunks)
		if err == nil && len(c.Hunks) > 0 {
			err = use(c)
		}
		if err != nil {
			return err
		}
		for _, hunk := range c.Hunks {
			missing = slices.DeleteFunc(missing, func(id string) bool { return id == hunk.ID })
		}
		clear(l.held)
	}
	if len(missing) > 0 {
		return fmt.Errorf("Nothing was done, because there is no hunk %s: %w", missing[0], ErrStaleHunk)
	}
	return nil
}

func (r Review) chooseIn(ctx context.Context, l *ledger, e *entry, ids []string) (c chosen, err error) {
	now, _ := r.read(ctx, e.path)
	c = chosen{entry: e, SettledFile: SettledFile{Path: e.path}}
	if c.Altered, err = l.follow(ctx, e, now); errors.Is(err, ErrDamaged) {
		e.base = e.seen // it can be neither shown nor rejected
		return c, nil
	} else if err != nil || e.settled() {
		return c, err
	}
	c.difference = difference{path: e.path, secret: r.Secret != nil && r.Secret(e.path)}
	if c.base, c.now, err = e.texts(ctx, l.load); err != nil {
		return c, err
	}
	file := c.pending()
	c.Hunks = slices.DeleteFunc(file.Hunks, func(h Hunk) bool { return ids != nil && !slices.Contains(ids, h.ID) })
	c.all = len(c.Hunks) == file.HunkCount
	c.Sessions, err = r.Store.sessionsBehind(ctx, *e)
	return c, err
}

// Accept makes the selected changes part of what the user has accepted. No file changes.
func (r Review) Accept(ctx context.Context, selection Selection) (*Settled, error) {
	if _, err := r.current(ctx, selection.Path); err != nil {
		return nil, err
	}
	defer r.Store.Announce()
	settled := &Settled{}
	return settled, r.Store.updateReview(ctx, func(l *ledger) error {
		return r.choose(ctx, l, selection, func(c chosen) error {
			settled.add(c.SettledFile)
			base := c.now.Content
			if !c.all {
				base = c.base.withLines(linediff.Apply(c.base.lines, c.now.linesFor(c.base), c.edits()))
			}
			return l.set(ctx, c.entry, base, c.now.Content)
		})
	})
}

// maxDetailedFiles bounds the files whose lines a Settled holds.
const maxDetailedFiles = 100

func (s *Settled) add(file SettledFile) {
	if len(s.Files) >= maxDetailedFiles {
		file.Hunks = make([]Hunk, len(file.Hunks))
	}
	s.Files = append(s.Files, file)
}

// Reject reverses the selected changes, after saving what that overwrites.
func (r Review) Reject(ctx context.Context, selection Selection) (*Settled, error) {
	if _, err := r.current(ctx, selection.Path); err != nil {
		return nil, err
	}
	unlock, err := r.Store.lockRestores(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	settled := &Settled{}
	var steps []step
	err = r.Store.inLedger(ctx, func(l *ledger) error {
		return r.choose(ctx, l, selection, func(c chosen) error {
			content, err := c.reversed()
			if err != nil {
				c.Problem = err.Error()
				settled.add(c.SettledFile)
				return nil
			}
			settled.add(c.SettledFile)
			before, err := l.keep(ctx, content)
			steps = append(steps, step{path: c.Path, before: before, after: c.entry.seen})
			return err
		})
	})
	if err != nil || len(steps) == 0 {
		return settled, err
	}
	run := &restoration{plan: r.Store.newPlan(false, r.Editor), session: r.Session, kind: rejectKind}
	outcome, err := run.execute(ctx, steps)
	if err != nil {
		return nil, err
	}
	for _, file := range outcome.Files {
		if i, found := slices.BinarySearchFunc(settled.Files, file.Path, func(f SettledFile, path string) int { return strings.Compare(f.Path, path) }); found {
			settled.Files[i].Problem = file.Problem
		}
	}
	return settled, nil
}

// reversed returns the file without the chosen hunks.
func (c chosen) reversed() (Content, error) {
	if c.all && (!c.base.isText || !c.now.isText || c.base.Kind != File || c.now.Kind != File) {
		return c.base.Content, nil
	}
	edits := c.edits()
	if c.all {
		edits = linediff.Compare(c.base.keys, c.now.keys) // also those that are withheld
	}
	for i, edit := range edits {
		edits[i] = edit.Reversed()
	}
	lines := linediff.Apply(c.now.lines, c.base.linesFor(c.now), edits)
	if c.all && slices.Equal(lines, c.base.lines) && c.now.format == textfile.UTF8 && c.base.format != textfile.UTF8 {
		// Without its last accented letter, a file in an older encoding reads as UTF-8.
		c.now.format = c.base.format
	}
	return c.now.encode(lines)
}

// Undo reverses the session's last reject, whose changes are then pending again.
func (r Review) Undo(ctx context.Context) (*Settled, error) {
	outcome, err := r.Store.reverse(ctx, r.Session, rejectKind, r.Store.newPlan(false, r.Editor))
	if errors.Is(err, ErrNothingToRedo) {
		return nil, ErrNothingToUndo
	} else if err != nil {
		return nil, err
	}
	if outcome.Obstacle != "" {
		return nil, errors.New(outcome.Obstacle)
	}
	settled := &Settled{}
	for _, file := range outcome.Files {
		sessions, err := r.Store.sessionsBehind(ctx, entry{path: file.Path})
		if err != nil {
			return nil, err
		}
		settled.Files = append(settled.Files, SettledFile{Path: file.Path, Problem: file.Problem, Sessions: sessions})
	}
	return settled, nil
}

// CanUndo reports whether the session has a reject to undo.
func (r Review) CanUndo(ctx context.Context) (bool, error) {
	return r.Store.canReverse(ctx, r.Session, rejectKind)
}

// maxWatchedFiles bounds the files, and the turns behind them, that Altered looks at before each turn.
const maxWatchedFiles = 50

// Altered returns the files in which the user has edited the session's pending
// changes since the last call. It covers those that the session edited last.
func (r Review) Altered(ctx context.Context) (paths []string, err error) {
	if err := r.Store.CatchUp(ctx); err != nil {
		return nil, err
	}
	entries, err := r.Store.entries(ctx, `parked_by = 0 AND path IN (SELECT path FROM steps
		WHERE turn IN (SELECT id FROM turns WHERE session = ?1 ORDER BY seq DESC LIMIT ?2)
		AND NOT approved AND NOT command ORDER BY id DESC LIMIT ?2)`, r.Session, maxWatchedFiles)
	repos := repoCache{}
	entries = slices.DeleteFunc(entries, func(e entry) bool {
		return !r.Store.differsOnDisk(e) || !e.onBranch(repos.of(e.path).branch)
	})
	if err != nil || len(entries) == 0 {
		return nil, err
	}
	err = r.Store.updateReview(ctx, func(l *ledger) error {
		for _, stored := range entries {
			e, err := l.find(ctx, stored.path, stored.branch)
			if err != nil {
				return err
			}
			if now, _ := r.read(ctx, stored.path); e != nil {
				if altered, err := l.follow(ctx, e, now); altered && err == nil {
					paths = append(paths, e.path)
				}
			}
		}
		return nil
	})
	return paths, err
}
