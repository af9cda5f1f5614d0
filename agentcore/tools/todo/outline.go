package todo

import (
	"fmt"
	"strings"

	"hermes-acp/agentcore/event"
	"hermes-acp/agentcore/llm"
)

// Outline writes a transcript's last list for a model that can no longer see it.
func Outline(transcript []*llm.Message) string {
	list := NewList(func(event.Event) {})
	list.Restore(transcript)
	var lines []string
	for _, it := range list.items {
		lines = append(lines, fmt.Sprintf("- [%s] %s (id %s)", it.Status, it.Content, it.ID))
	}
	return strings.Join(lines, "\n")
}
