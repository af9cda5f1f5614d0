package memory

import (
	"fmt"
	"slices"
	"strings"

	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/llm"
)

var nudgeInterval = config.Declare("memory.nudge_interval", 10, "Prompts without a save after which the agent is reminded of its memory. 0 is never.")

// Prompt returns the system prompt's section on memory, and reports what it leaves out.
func Prompt(cfg *config.Config, warn func(format string, args ...any)) string {
	var text strings.Builder
	for _, f := range Files(cfg) {
		entries, err := f.Entries()
		if err != nil {
			warn("This session starts without part of its memory: %v.", err)
		}
		if len(entries) == 0 {
			continue
		}
		fmt.Fprintf(&text, "# %s (target %q, %s, as of the start of this session)\n", f.Title, f.Target, f.Usage(entries))
		for i, entry := range entries {
			if reason := suspicion(entry); reason != "" {
				warn("Entry %d of %s %s, so the model was not given it. See it with /memory.", i+1, f.Path, reason)
			}
		}
		text.WriteString(join(masked(entries)) + "\n\n")
	}
	return text.String()
}

// masked returns entries as the model may see them.
func masked(entries []string) []string {
	entries = slices.Clone(entries)
	for i, entry := range entries {
		if reason := suspicion(entry); reason != "" {
			entries[i] = "[An entry is withheld: it " + reason + ".]"
		}
	}
	return entries
}

// Nudge returns the reminder to save, if one is due with the prompt that follows history.
func Nudge(cfg *config.Config, history []*llm.Message) []string {
	prompts := 1
	for _, m := range slices.Backward(history) {
		if m.ToolName == ToolName {
			break
		}
		if m.Role == llm.User {
			prompts++
		}
	}
	if interval := nudgeInterval.Get(cfg); interval <= 0 || prompts%interval != 0 {
		return nil
	}
	return []string{"If this conversation has taught you a lasting preference, correction or fact, save it with the memory tool. If not, just carry on."}
}
