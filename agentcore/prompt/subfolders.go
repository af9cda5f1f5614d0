package prompt

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"hermes-acp/agentcore/config"
	"hermes-acp/internal/fspath"
)

const maxSubfolderChars = 8000

// Subfolders finds the instructions that lie below a workspace's roots, as
// tools come near them. It is safe for concurrent use.
type Subfolders struct {
	Home  config.Home
	Roots []string
	Warn  Warn

	visited sync.Map
}

// Instructions is one subfolder's context file.
type Instructions struct{ Heading, Body string }

// Forget makes every folder new again.
func (s *Subfolders) Forget() { s.visited.Clear() }

// Visit returns the instructions of the new folders on the way to path, outermost first.
func (s *Subfolders) Visit(path string) (found []Instructions) {
	path = fspath.Resolve(path)
	for _, root := range s.Roots {
		dir := fspath.Resolve(root)
		below, err := filepath.Rel(dir, path)
		if err != nil || below == "." || !filepath.IsLocal(below) {
			continue
		}
		for name := range strings.SplitSeq(below, string(filepath.Separator)) {
			// What other people's packages say is not the project's word.
			if slices.Contains([]string{".git", "node_modules", "vendor", "site-packages"}, name) {
				break
			}
			dir = filepath.Join(dir, name)
			if info, err := os.Stat(dir); err != nil || !info.IsDir() {
				break
			}
			if _, known := s.visited.LoadOrStore(dir, true); !known {
				found = append(found, s.read(root, dir)...)
			}
		}
	}
	return found
}

func (s *Subfolders) read(root, dir string) []Instructions {
	paths := existing(dir, "AGENTS.md", "agents.md", "CLAUDE.md", "claude.md", ".cursorrules")
	if len(paths) == 0 {
		return nil
	}
	body, err := readContextFile(s.Home, projectTop(root), paths[0])
	if err != nil {
		s.Warn("The model was not given %s: %v", paths[0], err)
	}
	if body == "" {
		return nil
	}
	heading := "Project instructions for that folder, from " + fspath.Display(fspath.Resolve(s.Roots[0]), paths[0]) + ":"
	return []Instructions{{heading, shorten(body, maxSubfolderChars)}}
}
