// Package ignore applies gitignore rules during a walk, without running git.
// It knows nothing of tracked files: one that matches a rule counts as ignored.
package ignore

import (
	"io/fs"
	"path/filepath"
	"strings"
	"sync"

	"github.com/git-pkgs/gitignore"

	"hermes-acp/internal/fspath"
	"hermes-acp/internal/gitdir"
)

// Rules are the rules in force in one folder: those of one file, then those
// that it overrides. They never change, so goroutines share them freely. A
// nil *Rules ignores nothing.
type Rules struct {
	outer *Rules
	// prefix is the folder that the patterns are relative to, with a separator.
	prefix string
	layer
	sum int64
	// The matchers are built on first use: most walks of a known tree need none.
	files, dirs func() *gitignore.Matcher
}

// Above returns the rules that the absolute path dir inherits: from the root
// of its repository down or, outside one, from project down. Pass dir itself
// to Enter next. A folder that is ignored inherits none, since whoever starts
// there wants its contents.
func Above(project, dir string) *Rules {
	top, found := gitdir.Root(dir)
	if !found {
		top = dir
		if fspath.Within(project, dir) {
			top = project
		}
	}
	return inherited(top, dir)
}

func inherited(top, dir string) *Rules {
	parent := filepath.Dir(dir)
	if len(dir) <= len(top) || parent == dir {
		return repositoryRules(dir)
	}
	rules := inherited(top, parent).with(parent, filepath.Join(parent, ".gitignore"))
	if rules.Ignored(dir, true) {
		return nil
	}
	return rules
}

// Enter returns the rules for the entries of dir, given those of its parent.
// A nested repository starts afresh, as it does for git.
func (r *Rules) Enter(dir string, entries []fs.DirEntry) *Rules {
	hasOwn := false
	for _, entry := range entries {
		switch entry.Name() {
		case ".git":
			r = repositoryRules(dir)
		case ".gitignore":
			hasOwn = true
		}
	}
	if hasOwn {
		return r.with(dir, filepath.Join(dir, ".gitignore"))
	}
	return r
}

// Ignored reports whether an entry of the folder that r was made for is
// ignored. The path is absolute and clean. The folders above it are not judged
// again: a walk does not enter an ignored one.
func (r *Rules) Ignored(path string, isDir bool) bool {
	for ; r != nil; r = r.outer {
		matcher := r.files
		if isDir {
			matcher = r.dirs
		}
		if match := matcher().MatchDetail(filepath.ToSlash(strings.TrimPrefix(path, r.prefix))); match.Matched {
			return match.Ignored
		}
	}
	return false
}

// with adds the rules of a file, which are relative to dir.
func (r *Rules) with(dir, file string) *Rules {
	return r.withPatterns(dir, gitdir.ReadText(file))
}

func (r *Rules) withPatterns(dir, patterns string) *Rules {
	if patterns == "" {
		return r
	}
	const separator = string(filepath.Separator)
	added := layer{Dir: dir, Patterns: patterns}
	return &Rules{
		outer: r, prefix: strings.TrimSuffix(dir, separator) + separator,
		layer: added, sum: added.sumAfter(r.Sum()),
		files: sync.OnceValue(func() *gitignore.Matcher { return entryMatcher(patterns) }),
		dirs:  sync.OnceValue(func() *gitignore.Matcher { return entryMatcher(withoutFinalSlashes(patterns)) }),
	}
}

// entryMatcher judges only a path's last element. The library also judges its
// parents, which would overrule a deeper file that re-includes one of them. So
// a last rule lets all folders through, and a folder is asked about as if it
// were a file, against patterns that have lost their folders-only slash.
func entryMatcher(patterns string) *gitignore.Matcher {
	matcher := gitignore.New("")
	matcher.AddPatterns([]byte(patterns+"\n!*/"), "")
	return matcher
}

func withoutFinalSlashes(patterns string) string {
	lines := strings.Split(patterns, "\n")
	for i, line := range lines {
		if pattern, ok := strings.CutSuffix(strings.TrimRight(line, " "), "/"); ok {
			lines[i] = pattern
		}
	}
	return strings.Join(lines, "\n")
}
