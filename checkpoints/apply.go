package checkpoints

import (
	"context"
	"errors"
	"io/fs"
	"slices"
)

var errChangedMeanwhile = errors.New("it changed while the restore was running")

// apply makes the planned writes, and notes each failure on its action. Removals come last,
// deepest first, so that a moved file always exists under one of its names.
func (p *plan) apply(ctx context.Context) {
	actions := p.sorted()
	removes := func(a *action) bool { return a.write.after.kind == Absent || a.emptiesFolder() }
	for _, a := range actions {
		if a.writes() && !removes(a) {
			a.report(p.perform(ctx, a))
		}
	}
	for _, a := range slices.Backward(actions) {
		if a.writes() && removes(a) {
			a.report(p.perform(ctx, a))
		}
	}
}

func (a *action) report(err error) {
	switch {
	case a.emptiesFolder() && errors.Is(err, fs.ErrExist): // Go counts "not empty" as ErrExist
		a.keepFolder()
	case err != nil:
		a.Problem, a.Conflict = err.Error(), errors.Is(err, errChangedMeanwhile)
	}
}

func (p *plan) perform(ctx context.Context, a *action) error {
	result, err := p.store.blobs.load(ctx, a.write.after)
	if err != nil {
		return err
	}
	if err := p.recheck(ctx, a); err != nil {
		return err
	}
	err = p.replace(ctx, a, result)
	a.mayHaveLanded = err != nil && p.recheck(ctx, a) != nil
	return err
}

func (p *plan) replace(ctx context.Context, a *action, result Content) error {
	if a.inBuffer {
		return p.editor.WriteUnsaved(ctx, a.Path, result.Data)
	}
	disk, now := p.store.blobs.disk, a.write.before.kind
	if result.Kind == Absent || now != Absent && (now == Dir) != (result.Kind == Dir) {
		if err := disk.Remove(a.Path); err != nil || result.Kind == Absent {
			return err
		}
	}
	return disk.Put(a.Path, result)
}

// recheck makes sure, at the last moment, that what is about to be replaced is what was saved.
func (p *plan) recheck(ctx context.Context, a *action) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	seen, err := p.observe(ctx, a.Path, func(string) bool { return false })
	if err != nil {
		return err
	}
	onDisk := seen.disk.state()
	same := onDisk.is(a.write.before)
	if a.inBuffer {
		same = seen.buffer.state().is(a.write.before) && onDisk.hash == a.write.shadow
	}
	if !same || seen.unsaved != a.Unsaved {
		return errChangedMeanwhile
	}
	return nil
}
