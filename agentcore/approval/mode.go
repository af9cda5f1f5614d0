package approval

import (
	"fmt"
	"slices"
	"strings"

	"hermes-acp/agentcore/sandbox"
)

// Mode is how much a session may do without asking.
type Mode string

// The modes.
const (
	Default     Mode = "default"
	AcceptEdits Mode = "accept_edits"
	Auto        Mode = "auto"
	DontAsk     Mode = "dont_ask"
	Plan        Mode = "plan"
)

// ModeInfo describes a mode for a picker.
type ModeInfo struct {
	Mode              Mode
	Name, Description string
}

// Modes lists the modes in the order in which they are offered. Auto needs a working sandbox.
func Modes() []ModeInfo {
	return slices.DeleteFunc([]ModeInfo{
		{Default, "Ask", "Ask before each edit, and before commands that might change something"},
		{AcceptEdits, "Accept edits", "Apply edits in the workspace; still ask before commands"},
		{Auto, "Auto", "Apply edits, and run commands in a sandbox; ask before leaving it"},
		{DontAsk, "Don't ask", "Edit and run without asking, except for protected files"},
		{Plan, "Plan", "Only read; refuse every edit and every command that might write"},
	}, func(info ModeInfo) bool { return info.Mode == Auto && !sandbox.Usable() })
}

// ParseMode returns the mode with that id.
func ParseMode(id string) (Mode, error) {
	if Mode(id) == Auto {
		if err := sandbox.Check(); err != nil {
			return "", fmt.Errorf("there is no auto mode, because %w", err)
		}
	}
	var ids []string
	for _, info := range Modes() {
		if string(info.Mode) == id {
			return info.Mode, nil
		}
		ids = append(ids, string(info.Mode))
	}
	return "", fmt.Errorf("there is no mode %q: choose one of %s", id, strings.Join(ids, ", "))
}
