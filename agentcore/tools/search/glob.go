package search

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"hermes-acp/internal/fspath"
)

// glob selects files: by name, or by path if it has a slash.
type glob struct {
	pattern         string
	negated, byPath bool
}

// byEnding lets a bare "config.py" or ".py" find the names that end so.
func byEnding(pattern string) string {
	if strings.ContainsAny(pattern, "/*?[{!") {
		return pattern
	}
	return "*" + pattern
}

func (q *query) addGlob(written string) error {
	// Each pair of braces multiplies the cost of a match.
	const maxBraces = 6
	pattern, negated := strings.CutPrefix(written, "!")
	if !doublestar.ValidatePattern(pattern) || strings.Count(pattern, "{") > maxBraces {
		return fmt.Errorf("The glob %q is not valid. Close each [ and {, and use at most %d pairs of braces.", written, maxBraces)
	}
	q.globs = append(q.globs, glob{strings.TrimPrefix(pattern, "./"), negated, strings.Contains(pattern, "/")})
	return nil
}

func (q *query) selects(path string) bool {
	for _, g := range q.globs {
		if q.matches(g, path) == g.negated {
			return false
		}
	}
	return true
}

// matches takes a path glob as relative to the searched folder or the project.
func (q *query) matches(g glob, path string) bool {
	if !g.byPath {
		return doublestar.MatchUnvalidated(g.pattern, filepath.Base(path))
	}
	from := func(dir string) bool {
		return doublestar.MatchUnvalidated(g.pattern, filepath.ToSlash(fspath.Display(dir, path)))
	}
	return from(q.root) || q.project != q.root && from(q.project)
}
