// Package gitdir reads a repository's own files, without running git and
// without heeding GIT_DIR or its kin.
package gitdir

import (
	"os"
	"path/filepath"
	"strings"

	"hermes-acp/internal/textfile"
)

// maxFileBytes is far above any real ignore, config or ref file. A larger one is not read.
const maxFileBytes = 1 << 20

// Root returns the top of the work tree that holds the absolute path, which need not exist.
func Root(path string) (root string, found bool) {
	for {
		if _, err := os.Lstat(filepath.Join(path, ".git")); err == nil {
			return path, true
		}
		parent := filepath.Dir(path)
		if parent == path {
			return "", false
		}
		path = parent
	}
}

// Folders are where a work tree's repository lies. They differ in a linked
// worktree, which has its own HEAD and shares the rest.
type Folders struct{ Own, Common string }

// Of follows the pointers that submodules and worktrees have for .git.
func Of(root string) Folders {
	own := filepath.Join(root, ".git")
	if target, ok := strings.CutPrefix(ReadText(own), "gitdir:"); ok {
		own = Absolute(root, strings.TrimSpace(target))
	}
	return Folders{own, Absolute(own, strings.TrimSpace(ReadText(filepath.Join(own, "commondir"))))}
}

// Absolute resolves a path that git wrote relative to dir.
func Absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// ReadText returns "" for anything but a readable, regular file of sane size.
func ReadText(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return ""
	}
	data, _ := os.ReadFile(path)
	return textfile.Text(data)
}
