package terminal

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"hermes-acp/agentcore/event"
	"hermes-acp/agentcore/tools"
)

// headline is the start of a command's first line.
func headline(command string) string {
	const longestTitle = 120
	title := fmt.Sprintf("%.*s", longestTitle, strings.TrimSpace(command))
	if end := strings.IndexFunc(title, unicode.IsControl); end >= 0 {
		title = title[:end]
	}
	if title != strings.TrimSpace(command) {
		title += " …"
	}
	return title
}

func describe(draft tools.Draft) event.Card {
	command := draft.SoFar("command")
	title := headline(command)
	if dir := draft.String("workdir"); dir != "" {
		title += fmt.Sprintf(" (in %q)", dir)
	}
	return event.Card{Title: cmp.Or(title, "Run a command"), Command: command}
}

func present(stored string) string {
	var r result
	if json.Unmarshal([]byte(stored), &r) != nil {
		return stored
	}
	if r.Error == "" && r.ExitCode > 0 {
		r.Error = fmt.Sprintf("Exit code %d", r.ExitCode)
	}
	return strings.Trim(strings.Join([]string{r.Output, r.Error, r.Note}, "\n"), "\n")
}
