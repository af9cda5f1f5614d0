package agentcore

import (
	"fmt"
	"slices"
	"strings"

	"hermes-acp/internal/fspath"
)

// maxListedPaths keeps a command that touched thousands of files from flooding the chat.
const maxListedPaths = 50

// display shortens a path in the session's folder. Checkpoints store paths
// with links resolved, so the folder has two spellings.
func (s *Session) display(path string) string {
	if fspath.Within(s.Dir(), path) {
		return fspath.Display(s.Dir(), path)
	}
	return fspath.Display(s.realDir, path)
}

// listPaths names files in a sentence.
func (s *Session) listPaths(paths []string) string {
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	names := make([]string, min(len(paths), maxListedPaths))
	for i := range names {
		names[i] = s.display(paths[i])
	}
	if more := len(paths) - len(names); more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), more)
	}
	return strings.Join(names, ", ")
}
