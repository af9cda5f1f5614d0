package files

import (
	"strings"

	"hermes-acp/agentcore/event"
	"hermes-acp/agentcore/workspace"
)

// Up to maxWholeDiff an editor gets both texts whole, so that its line numbers
// are right. Past that it gets the changed part, with about excerptContext bytes
// on each side.
const (
	maxWholeDiff   = 256 << 10
	excerptContext = 300
)

// preview returns the diff from file to text, and the first line that changes.
func (t *toolset) preview(file *workspace.File, text string, exists bool) (event.Diff, event.Location) {
	path, _ := t.workspace.EditorPath(file.Path)
	diff := event.Diff{Path: path, Old: file.Text, New: text, Created: !file.Exists, Deleted: !exists}
	shorter, head := min(len(diff.Old), len(diff.New)), 0
	for head < shorter && diff.Old[head] == diff.New[head] {
		head++
	}
	location := event.Location{Path: path, Line: 1 + strings.Count(text[:head], "\n")}
	if shorter > maxWholeDiff {
		diff.Old, diff.New = excerpt(diff.Old, diff.New, head)
	}
	return diff, location
}

// excerpt drops the distant lines that old and new share. They agree up to head.
func excerpt(old, new string, head int) (string, string) {
	start := strings.LastIndexByte(old[:max(0, head-excerptContext)], '\n') + 1
	tail := 0
	for head+tail < min(len(old), len(new)) && old[len(old)-1-tail] == new[len(new)-1-tail] {
		tail++
	}
	_, dropped, _ := strings.Cut(old[len(old)-max(0, tail-excerptContext):], "\n")
	return old[start : len(old)-len(dropped)], new[start : len(new)-len(dropped)]
}
