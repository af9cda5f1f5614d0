// Package prompt builds the system prompt. It is built once per session, so
// that every request starts with the same bytes and provider caches hit.
package prompt

import (
	_ "embed"
	"fmt"
	"runtime"
	"strings"
	"time"

	"hermes-acp/agentcore/config"
)

//go:embed guidance.md
var guidance string

// Workspace is what a prompt is built for.
type Workspace struct {
	// Roots are the workspace's folders, the session's own first.
	Roots []string
	// Window is the model's context length in tokens, or 0 if unknown.
	Window int
	// Sections follow the project's instructions.
	Sections []string
}

// Warn tells the user that something was left out of the prompt.
type Warn func(format string, args ...any)

// Build returns the system prompt.
func Build(cfg *config.Config, ws Workspace, warn Warn) string {
	var text strings.Builder
	sections := []string{identity(cfg, ws, warn), guidance, addition(cfg), environment(ws), projectContext(cfg, ws, warn)}
	for _, section := range append(sections, ws.Sections...) {
		if section = strings.TrimSpace(section); section != "" {
			text.WriteString(section + "\n\n")
		}
	}
	return text.String() + "This session began on " + time.Now().Format("Monday, 2 January 2006") + "."
}

func environment(ws Workspace) string {
	text := fmt.Sprintf("# Environment\nOperating system: %s\nWorking directory: %s", runtime.GOOS, ws.Roots[0])
	if len(ws.Roots) > 1 {
		text += "\nOther workspace folders: " + strings.Join(ws.Roots[1:], ", ")
	}
	return text
}
