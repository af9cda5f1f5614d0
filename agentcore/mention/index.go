// Package mention finds what a user may point at with @ in a prompt.
package mention

import (
	"context"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/tools/search"
	"hermes-acp/internal/fspath"
)

const (
	// A listing is used as it is for freshFor, then while a new one is made, and not after staleAfter.
	freshFor   = 2 * time.Second
	staleAfter = 30 * time.Second
	// walkLimit bounds the listing of a huge folder, which is then partial.
	walkLimit = 3 * time.Second
)

// File is a file or folder of the workspace.
type File struct {
	Path string `json:"path"`
	// Label is the path from its root, with slashes. A root other than the first adds its name.
	Label string `json:"label"`
	IsDir bool   `json:"isDir"`
}

type candidate struct {
	File
	folded string
}

// Index holds a workspace's paths while the user is completing one.
type Index struct {
	Home  config.Home
	Roots []string

	mu         sync.Mutex
	candidates []candidate
	listed     time.Time
	refreshing bool
	expiry     *time.Timer
}

func (x *Index) current(ctx context.Context) []candidate {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.candidates == nil {
		x.store(x.list(context.WithoutCancel(ctx)))
	} else if !x.refreshing && time.Since(x.listed) > freshFor {
		x.refreshing = true
		go func() {
			candidates := x.list(context.WithoutCancel(ctx))
			x.mu.Lock()
			defer x.mu.Unlock()
			x.store(candidates)
		}()
	}
	return x.candidates
}

func (x *Index) store(candidates []candidate) {
	x.candidates, x.listed, x.refreshing = candidates, time.Now(), false
	if x.expiry != nil {
		x.expiry.Stop()
	}
	x.expiry = time.AfterFunc(staleAfter, func() {
		x.mu.Lock()
		defer x.mu.Unlock()
		x.candidates = nil
	})
}

func (x *Index) list(ctx context.Context) (candidates []candidate) {
	ctx, cancel := context.WithTimeout(ctx, walkLimit)
	defer cancel()
	for i, root := range x.Roots {
		prefix, resolved := "", fspath.Resolve(root)
		if i > 0 {
			prefix = filepath.Base(root) + "/"
		}
		add := func(relative string, isDir bool) {
			label := prefix + relative
			candidates = append(candidates, candidate{File{filepath.Join(root, relative), label, isDir}, strings.ToLower(label)})
		}
		files, _ := search.List(ctx, x.Home, resolved) // A root that has vanished has no files.
		folders := map[string]bool{".": true}
		for _, file := range files {
			relative := filepath.ToSlash(strings.TrimLeft(file[len(resolved):], string(filepath.Separator)))
			add(relative, false)
			for dir := path.Dir(relative); !folders[dir]; dir = path.Dir(dir) {
				folders[dir] = true
				add(dir, true)
			}
		}
	}
	return candidates
}
