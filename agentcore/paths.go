package agentcore

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"hermes-acp/internal/fspath"
)

// maxListedPaths keeps a command that touched thousands of files from flooding the chat.
const maxListedPaths = 50

// listPaths names files in a sentence.
func (s *Session) listPaths(paths []string) string {
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	names := make([]string, min(len(paths), maxListedPaths))
	for i := range names {
		names[i] = s.workspace.Display(paths[i])
	}
	if more := len(paths) - len(names); more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), more)
	}
	return strings.Join(names, ", ")
}

// editorPath spells a path as the editor does. Checkpoints store it with links resolved.
func (s *Session) editorPath(resolved string) string {
	path, _ := s.workspace.EditorPath(resolved)
	return path
}

// resolveParent resolves the links above a path, but not one that the path itself may be.
func resolveParent(path string) string {
	return filepath.Join(fspath.Resolve(filepath.Dir(path)), filepath.Base(path))
}
