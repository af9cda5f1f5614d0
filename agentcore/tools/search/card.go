package search

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"hermes-acp/agentcore/event"
	"hermes-acp/agentcore/tools"
)

func describe(draft tools.Draft) event.Card {
	title := "Search"
	if pattern := draft.String("pattern"); pattern != "" {
		if title = "Search for"; draft.String("target") == "files" {
			title = "Find files"
		}
		title += fmt.Sprintf(" %.80s", pattern)
	}
	if path := draft.String("path"); path != "" && path != "." {
		title += fmt.Sprintf(" in %.200s", path)
	}
	return event.Card{Title: strings.Join(strings.Fields(title), " ")}
}

func present(stored string) string {
	var r result
	if json.Unmarshal([]byte(stored), &r) != nil {
		return stored
	}
	lines := append([]string{fmt.Sprintf("%d found", r.TotalCount)}, r.Files...)
	for _, m := range r.Matches {
		lines = append(lines, fmt.Sprintf("%s:%d: %s", m.Path, m.Line, m.Content))
	}
	for _, path := range slices.Sorted(maps.Keys(r.Counts)) {
		lines = append(lines, fmt.Sprintf("%s: %d", path, r.Counts[path]))
	}
	return strings.TrimSpace(strings.Join(append(lines, r.Warning), "\n"))
}
