package mention

import (
	"context"
	"slices"
	"strings"
)

// How well a path matches, best first.
const (
	wholeName = iota
	startOfName
	inName
	inPath
	scatteredInName
	scatteredInPath
	noMatch
)

// Search returns at most limit paths that have the query's characters in order, best first.
func (x *Index) Search(ctx context.Context, query string, limit int) []File {
	query = strings.ToLower(strings.ReplaceAll(query, `\`, "/"))
	type match struct {
		rank int
		file File
	}
	best := make([]match, 0, limit+1)
	for _, c := range x.current(ctx) {
		quality := grade(c.folded, query)
		// Among equals, a shorter path is nearer the root and more likely meant.
		rank := quality<<16 + len(c.folded)
		if quality == noMatch || len(best) == limit && rank >= best[limit-1].rank {
			continue
		}
		at, _ := slices.BinarySearchFunc(best, rank+1, func(m match, rank int) int { return m.rank - rank })
		best = slices.Insert(best, at, match{rank, c.File})
		best = best[:min(len(best), limit)]
	}
	files := make([]File, len(best))
	for i, m := range best {
		files[i] = m.file
	}
	return files
}

func grade(path, query string) int {
	if !scattered(path, query) {
		return noMatch
	}
	name := path[strings.LastIndexByte(path, '/')+1:]
	switch {
	case name == query || path == query:
		return wholeName
	case strings.HasPrefix(name, query):
		return startOfName
	case strings.Contains(name, query):
		return inName
	case strings.Contains(path, query):
		return inPath
	case scattered(name, query):
		return scatteredInName
	}
	return scatteredInPath
}

func scattered(text, query string) bool {
	for _, r := range query {
		i := strings.IndexRune(text, r)
		if i < 0 {
			return false
		}
		text = text[i+1:]
	}
	return true
}
