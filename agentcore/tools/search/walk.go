package search

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"hermes-acp/agentcore/approval"
	"hermes-acp/internal/fspath"
	"hermes-acp/internal/ignore"
)

// hit is a file that matches, and how many of its lines do.
type hit struct {
	path  string
	lines int
}

// findings are what a walk has found, and what it could not look at.
type findings struct {
	mu      sync.Mutex
	hits    []hit
	skipped []string
}

type walker struct {
	*query
	findings
	workers errgroup.Group
}

// walk returns what it has found when it is done or ctx ends, sorted by path.
func (q *query) walk(ctx context.Context) (*findings, error) {
	w := &walker{query: q}
	w.workers.SetLimit(min(runtime.GOMAXPROCS(0), 12))
	switch info, err := os.Stat(q.root); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s does not exist. Search a folder above it.", q.root)
	case err != nil:
		return nil, err
	case approval.Unreadable(q.home, q.root):
		return nil, fmt.Errorf("%s is protected and cannot be searched.", q.root)
	case info.IsDir():
		w.spawn(func() { w.visitDir(ctx, q.root, ignore.Above(q.project, q.root)) })
	case info.Mode().IsRegular():
		w.visitFile(ctx, q.root)
	default:
		return nil, fmt.Errorf("%s is a device, pipe or socket. Give a file or a folder.", q.root)
	}
	err := w.workers.Wait()
	slices.SortFunc(w.hits, func(a, b hit) int { return strings.Compare(a.path, b.path) })
	slices.Sort(w.skipped)
	return &w.findings, err
}

// spawn hands work to an idle worker, or else does it.
func (w *walker) spawn(work func()) {
	if !w.workers.TryGo(func() error { work(); return nil }) {
		work()
	}
}

func (w *walker) visitDir(ctx context.Context, dir string, rules *ignore.Rules) {
	if ctx.Err() != nil {
		return
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		w.skip(dir, err)
	}
	rules = rules.Enter(dir, entries)
	prefix := strings.TrimSuffix(dir, string(filepath.Separator)) + string(filepath.Separator)
	var files []string
	for _, entry := range entries {
		path, kind := prefix+entry.Name(), entry.Type()
		// A link may lead out of the approved folder, so it is named but never followed.
		wanted := kind.IsDir() || kind.IsRegular() || kind == fs.ModeSymlink && w.matcher == nil
		switch {
		case !wanted || entry.Name() == ".git" || rules.Ignored(path, kind.IsDir()) || approval.Unreadable(w.home, path):
		case kind.IsDir():
			w.spawn(func() { w.visitDir(ctx, path, rules) })
		default:
			files = append(files, path)
		}
	}
	for batch := range slices.Chunk(files, 32) {
		w.spawn(func() {
			for _, path := range batch {
				w.visitFile(ctx, path)
			}
		})
	}
}

func (w *walker) visitFile(ctx context.Context, path string) {
	if ctx.Err() != nil || !w.selects(path) {
		return
	}
	lines := 1
	if w.matcher != nil {
		lines = w.countLines(ctx, path)
	}
	if lines > 0 {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.hits = append(w.hits, hit{path, lines})
	}
}

func (w *walker) countLines(ctx context.Context, path string) (lines int) {
	err := withText(path, func(text []byte) {
		for range w.matcher.lines(ctx, text) {
			if lines++; w.OutputMode == "files_only" {
				break
			}
		}
	})
	if err != nil {
		w.skip(path, err)
	}
	return lines
}

func (w *walker) skip(path string, cause error) {
	if pathErr, ok := errors.AsType[*fs.PathError](cause); ok {
		cause = pathErr.Err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.skipped = append(w.skipped, fmt.Sprintf("%s (%v)", fspath.Display(w.project, path), cause))
}

func (f *findings) warning(timedOut bool) string {
	const named = 5
	var warning string
	if timedOut {
		warning = "The search ran out of time, so these results are incomplete. Narrow it with path or file_glob. "
	}
	if n := len(f.skipped); n > 0 {
		warning += "Not searched: " + strings.Join(f.skipped[:min(n, named)], ", ")
		if n > named {
			warning += fmt.Sprintf(" and %d more", n-named)
		}
	}
	return strings.TrimSpace(warning)
}
