package agentcore

import (
	"context"
	"errors"
	"strings"

	"hermes-acp/agentcore/memory"
	"hermes-acp/agentcore/tools"
	"hermes-acp/internal/markdown"
	"hermes-acp/internal/termtext"
)

func init() {
	declareFeature(40, func(s *Session) part {
		tool := []tools.Tool{memory.Tool(s.config)}
		return part{
			tools: func() []tools.Tool {
				if len(memory.Files(s.config())) == 0 {
					return nil
				}
				return tool
			},
			prompt: func(t *turn) string { return memory.Prompt(t.config(), t.warn) },
			beforeTurn: func(_ context.Context, t *turn) []string {
				if t.tools.find(memory.ToolName) == nil {
					return nil
				}
				return memory.Nudge(t.config(), t.history.messages)
			},
		}
	})
	declareCommand(command{
		name: "memory", hint: "[pending | approve ID|all | reject ID|all]",
		description: "Show what the agent remembers, or settle changes that wait for approval",
		run:         memoryCommand,
	})
}

func memoryCommand(ctx context.Context, s *Session, call *commandCall) error {
	switch verb, which := cutWord(call.args); verb {
	case "":
		s.showMemory()
		return nil
	case "pending", "approve", "reject":
		return pendingWrites[memory.Change]{s, memory.Pending(s.agent.home)}.run(ctx, verb, which)
	}
	return errors.New("Use /memory, /memory pending, /memory approve ID or /memory reject ID.")
}

func (s *Session) showMemory() {
	files := memory.Files(s.config())
	if len(files) == 0 {
		s.say("Memory is turned off by `memory.memory_enabled` and `memory.user_profile_enabled`.")
	}
	for _, f := range files {
		entries, err := f.Entries()
		if err != nil {
			s.say("**%s:** %s.\n\n", f.Title, markdown.Escape(err.Error()))
			continue
		}
		s.say("**%s** (%s, %s)\n\n", f.Title, markdown.Code(f.Path), f.Usage(entries))
		var list strings.Builder
		for _, entry := range entries {
			list.WriteString("- " + markdown.Escape(termtext.Safe(entry)) + "\n")
		}
		s.say("%s\n", list.String())
	}
	// Damaged records are named by /memory pending.
	if waiting, _ := memory.Pending(s.agent.home).List(); len(waiting) > 0 {
		s.say("Waiting for approval: %s. See `/memory pending`.", count(len(waiting), "change"))
	}
}
