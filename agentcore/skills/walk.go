package skills

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hermes-acp/internal/textfile"
)

const (
	maxDepth   = 16
	maxFolders = 50_000
	// clockTick is the coarsest file time in use. A file this fresh can change again and keep its time.
	clockTick = 2 * time.Second
	// stagingPrefix starts the name of a skill's folder until it is installed whole.
	stagingPrefix = ".hermes-"
)

func skipped(name string) bool {
	switch name {
	case ".git", ".github", ".hub", ".archive", ".venv", "venv", "node_modules", "site-packages",
		"__pycache__", ".tox", ".nox", ".pytest_cache", ".mypy_cache", ".ruff_cache":
		return true
	}
	return strings.HasPrefix(name, stagingPrefix)
}

func isSupportFolder(name string) bool {
	return name == "references" || name == "templates" || name == "scripts" || name == "assets"
}

// stamp is a size and a modification time. The zero value matches nothing.
type stamp [2]int64

func stampOf(info fs.FileInfo) stamp {
	if time.Since(info.ModTime()) < clockTick {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano()}
}

func (s stamp) matches(other stamp) bool { return s != stamp{} && s == other }

// folder is what a walk learned of one folder, and need not read again while the stamps hold.
type folder struct {
	Listed   stamp
	Children []string `json:",omitempty"`
	HasMain  bool     `json:",omitempty"`
	Read     stamp    `json:",omitzero"`
	Skill    Skill    `json:",omitzero"`
}

// walk finds the skills below some roots.
type walk struct {
	known, seen map[string]folder
	// learned counts the skills that were parsed and will not need it again.
	learned int
	taken   map[string]string
	Catalog
}

func walkRoots(roots []string, known map[string]folder) *walk {
	w := &walk{known: known, seen: make(map[string]folder, len(known)), taken: map[string]string{}}
	for _, root := range roots {
		w.visit(root, "", nil)
	}
	if len(w.seen) >= maxFolders {
		w.Broken = append(w.Broken, fmt.Sprintf("the search stopped after %d folders. Name narrower ones", maxFolders))
	}
	return w
}

func (w *walk) visit(dir, category string, parents []fs.FileInfo) {
	if _, again := w.seen[dir]; again || len(parents) > maxDepth || len(w.seen) >= maxFolders {
		return
	}
	info, err := os.Stat(dir)
	if err != nil || !info.IsDir() || slices.ContainsFunc(parents, func(p fs.FileInfo) bool { return os.SameFile(p, info) }) {
		return
	}
	f := w.known[dir]
	if now := stampOf(info); !f.Listed.matches(now) {
		if err := f.list(dir, now); err != nil {
			w.Broken = append(w.Broken, err.Error())
			return
		}
	}
	if f.HasMain {
		if err := w.take(&f, dir, category); err != nil && !errors.Is(err, fs.ErrNotExist) {
			w.Broken = append(w.Broken, err.Error())
		}
	}
	w.seen[dir] = f
	if len(parents) > 0 && len(f.Children) > 0 {
		category = path.Join(category, filepath.Base(dir))
	}
	for _, name := range f.Children {
		w.visit(filepath.Join(dir, name), category, append(parents, info))
	}
}

func (f *folder) list(dir string, now stamp) error {
	entries, err := os.ReadDir(dir)
	f.Listed, f.Children = now, nil
	f.HasMain = slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == mainFile })
	for _, e := range entries {
		if !e.Type().IsRegular() && !skipped(e.Name()) && (!f.HasMain || !isSupportFolder(e.Name())) {
			f.Children = append(f.Children, e.Name())
		}
	}
	return err
}

func (w *walk) take(f *folder, dir, category string) error {
	file := filepath.Join(dir, mainFile)
	info, err := os.Stat(file)
	if err != nil {
		return err
	}
	if now := stampOf(info); !f.Read.matches(now) {
		f.Read = stamp{}
		text, err := textfile.Read(file, maxFileBytes)
		if err != nil {
			return err
		}
		if f.Skill, err = parse(filepath.Base(dir), text); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		if f.Read = now; now != (stamp{}) {
			w.learned++
		}
	}
	skill := f.Skill
	skill.Dir, skill.Category = dir, category
	if first, taken := w.taken[skill.Name]; taken {
		w.Flaws = append(w.Flaws, fmt.Sprintf("%s is not used: %s has the same name", file, first))
		return nil
	}
	if skill.Flaw != "" {
		w.Flaws = append(w.Flaws, file+": "+skill.Flaw)
	}
	w.taken[skill.Name], w.Skills = file, append(w.Skills, skill)
	return nil
}
