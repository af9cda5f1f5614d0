package ignore

import (
	"encoding/json"
	"hash/fnv"
	"path/filepath"
	"slices"

	"hermes-acp/internal/gitdir"
)

// layer is the rules of one file. A walk that must judge by the same rules
// later, whatever becomes of the files, keeps layers as text.
type layer struct {
	Dir, Patterns string
	// Fresh drops the layers before it, as a nested repository does.
	Fresh bool `json:",omitempty"`
}

// Inherited returns the rules of Above(dir, dir) as text for Extend.
func Inherited(dir string) string { return encode(Above(dir, dir).layers()) }

// Own returns the rules that Enter would add for a folder, as text for Extend. The names are sorted.
func Own(dir string, names []string) string {
	_, isRepository := slices.BinarySearch(names, ".git")
	_, hasFile := slices.BinarySearch(names, ".gitignore")
	var layers []layer
	if isRepository {
		layers = append([]layer{{Fresh: true}}, repositoryRules(dir).layers()...)
	}
	if hasFile {
		layers = append(layers, layer{Dir: dir, Patterns: gitdir.ReadText(filepath.Join(dir, ".gitignore"))})
	}
	return encode(layers)
}

// Extend adds rules that Inherited or Own returned.
func (r *Rules) Extend(text string) *Rules {
	var layers []layer
	if text == "" || json.Unmarshal([]byte(text), &layers) != nil {
		return r
	}
	for _, l := range layers {
		if l.Fresh {
			r = nil
		}
		r = r.withPatterns(l.Dir, l.Patterns)
	}
	return r
}

// Sum identifies the rules, so that verdicts can be kept until it changes.
func (r *Rules) Sum() int64 {
	if r == nil {
		return 0
	}
	return r.sum
}

func (r *Rules) layers() []layer {
	if r == nil {
		return nil
	}
	return append(r.outer.layers(), r.layer)
}

func (l layer) sumAfter(outer int64) int64 {
	hasher := fnv.New64a()
	_, _ = hasher.Write([]byte(l.Dir + "\x00" + l.Patterns)) // a hash never fails
	return outer*31 + int64(hasher.Sum64())
}

func encode(layers []layer) string {
	if len(layers) == 0 {
		return ""
	}
	text, _ := json.Marshal(layers) // strings always encode
	return string(text)
}
