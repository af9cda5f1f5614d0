package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"hermes-acp/internal/fspath"
	"hermes-acp/internal/gitdir"
)

// maxMounts keeps within the 9000 arguments that bubblewrap takes.
const maxMounts = 1500

// access is what a command may do with a path. A greater one is stricter.
type access int

const (
	writable access = iota + 1
	readOnly
	hidden
)

// mounts maps resolved paths to the access that holds from there down.
type mounts map[string]access

func (m mounts) restrict(path string, a access) {
	path = fspath.Resolve(path)
	// A history or .env file may be a link to /dev/null, which must stay usable.
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeDevice == 0 {
		m[path] = max(m[path], a)
	}
}

// around returns the access that path would have without a mount of its own.
func (m mounts) around(path string) access {
	for dir := filepath.Dir(path); dir != path; path, dir = dir, filepath.Dir(dir) {
		if a := m[dir]; a != 0 {
			return a
		}
		if dir == "/tmp" || dir == "/run" {
			return hidden
		}
	}
	return readOnly
}

func (l *Launch) mountAll(ctx context.Context, layout Layout) error {
	m := mounts{}
	for _, root := range layout.Roots {
		if m[root] = writable; withinAny(layout.ReadOnly, root) {
			m[root] = readOnly
		} else if err := l.holdGit(ctx, root); err != nil {
			return err
		}
		if err := m.survey(ctx, root, layout.HidesName); err != nil {
			return err
		}
	}
	for _, path := range layout.ReadOnly {
		m.restrict(path, readOnly)
	}
	for _, path := range append(layout.Hidden, "/var/tmp", os.TempDir()) {
		if fspath.Resolve(path) != "/tmp" {
			m.restrict(path, hidden)
		}
	}
	m.settle(layout.Roots)
	if len(m) > maxMounts {
		return fmt.Errorf("the workspace needs %d mounts to protect its repositories and .env files, and the limit is %d", len(m), maxMounts)
	}
	paths := slices.Sorted(maps.Keys(m)) // parents first
	for _, path := range paths {
		if err := l.mount(path, m[path]); err != nil {
			return err
		}
	}
	for _, path := range paths {
		if m[path] == hidden && isDir(path) {
			l.add("--remount-ro", path)
		}
	}
	return nil
}

// survey finds every repository and secret file under dir, in ignored folders too.
func (m mounts) survey(ctx context.Context, dir string, hidesName func(string) bool) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrPermission) || err == nil && !isDir(dir+"/.") {
		m.restrict(dir, hidden) // or the command could open it up with chmod
		return nil
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		switch name := entry.Name(); {
		case strings.EqualFold(name, ".git"):
			folders := gitdir.Of(dir)
			for _, path := range []string{filepath.Join(dir, name), folders.Own, folders.Common} {
				m.restrict(path, readOnly)
			}
		case entry.IsDir():
			if err := m.survey(ctx, filepath.Join(dir, name), hidesName); err != nil {
				return err
			}
		case hidesName != nil && hidesName(name) && !isDir(filepath.Join(dir, name)):
			m.restrict(filepath.Join(dir, name), hidden)
		}
	}
	return ctx.Err()
}

// settle drops the mounts that would restrict nothing or reveal something. It
// also mounts the folders above the rest, since a mount point cannot be renamed:
// a command could otherwise move a protected path away, or put a link in its way.
func (m mounts) settle(roots []string) {
	for _, path := range slices.Sorted(maps.Keys(m)) {
		around := m.around(path)
		if m[path] <= around && !slices.Contains(roots, path) {
			delete(m, path)
			continue
		}
		for dir := filepath.Dir(path); m[dir] == 0 && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if around == writable || around == hidden && filepath.Dir(dir) == "/tmp" {
				m[dir] = around
			}
		}
	}
}

func (l *Launch) mount(path string, a access) error {
	switch {
	case a == hidden && isDir(path):
		l.add("--tmpfs", path)
	case a == hidden:
		l.add("--ro-bind", os.DevNull, path) // a device cannot be opened through this mount
	default:
		file, err := openExactly(path)
		if err != nil {
			return err
		}
		option := "--ro-bind-fd"
		if a == writable {
			option = "--bind-fd"
		}
		l.add(option, l.pass(file), path)
	}
	return nil
}

// openExactly fails if a link has appeared on the way to path, as a command
// that is still running could arrange.
func openExactly(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	if opened, _ := os.Readlink(fmt.Sprint("/proc/self/fd/", file.Fd())); opened != path {
		file.Close()
		return nil, fmt.Errorf("%s moved while the sandbox was being set up", path)
	}
	return file, nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
