package checkpoints

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	"hermes-acp/internal/durable"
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
		return p.replaceInBuffer(ctx, a, result)
	}
	disk, now := p.store.blobs.disk, a.write.before.kind
	if result.Kind == Absent || now != Absent && (now == Dir) != (result.Kind == Dir) {
		if err := disk.Remove(a.Path); err != nil || result.Kind == Absent {
			return err
		}
	}
	if a.keepsLinks() {
		return overwrite(a.Path, result, func() (Content, error) { return p.store.blobs.load(ctx, a.write.before) })
	}
	return disk.Put(a.Path, result)
}

// replaceInBuffer gives the editor the text, and the file beneath it the mode.
func (p *plan) replaceInBuffer(ctx context.Context, a *action, result Content) error {
	if !a.write.before.matches(a.write.after) {
		if err := p.editor.WriteUnsaved(ctx, a.Path, result.Data); err != nil {
			return err
		}
	}
	if a.write.before.mode == result.Mode {
		return nil
	}
	return os.Chmod(a.Path, result.Mode)
}

// keepsLinks reports whether the file has other names, which an edit changed too. One that
// a command changed is parted from them, since the command may have made the link.
func (a *action) keepsLinks() bool {
	if a.ByCommand || a.write.before.kind != File || a.write.after.kind != File || a.write.before.mode != a.write.after.mode {
		return false
	}
	info, err := os.Lstat(a.Path)
	return err == nil && durable.IsShared(a.Path, info)
}

// overwrite writes in place, and puts the old content back if that fails.
func overwrite(path string, content Content, old func() (Content, error)) error {
	err := durable.Overwrite(path, content.Data)
	if err == nil {
		return nil
	}
	content, loadErr := old()
	if loadErr != nil {
		return errors.Join(err, loadErr)
	}
	return errors.Join(err, durable.Overwrite(path, content.Data))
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
