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
	project := projectContext(cfg, ws, warn)
	if contextFileMaxChars.Get(cfg) <= 0 {
		project = ws.fit(project, projectShare, warn)
	}
	sections := []string{ws.fit(identity(cfg, ws, warn), voiceShare, warn), guidance, ws.fit(addition(cfg), voiceShare, warn), environment(ws), project}
	for _, section := range ws.Sections {
		sections = append(sections, ws.fit(section, sectionShare, warn))
	}
	for _, section := range sections {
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
