package agentcore

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"hermes-acp/agentcore/prompt"
	"hermes-acp/internal/markdown"
)

func init() {
	declareCommand(command{
		name: "personality", hint: "[NAME|none]",
		description: "List the personalities, or choose one",
		run:         personalityCommand,
	})
	declareCommand(command{
		name: "prompt", hint: "[TEXT|clear]",
		description: "Show or set your own addition to the system prompt",
		run:         customPromptCommand,
	})
}

func personalityCommand(_ context.Context, s *Session, call *commandCall) error {
	all, name := prompt.Personalities(s.config()), strings.ToLower(call.args)
	names := slices.Sorted(maps.Keys(all))
	if _, known := all[name]; known {
		return s.changePromptAddition("The personality is now "+markdown.Code(name), func() error { return prompt.SetPersonality(s.config(), name) })
	}
	switch name {
	case "none", "default", "neutral":
		return s.changePromptAddition("The personality is off", func() error { return prompt.SetAddition(s.config(), "") })
	case "":
		current := prompt.Addition(s.config())
		for _, name := range names {
			mark := ""
			if current != "" && all[name].Text() == current {
				mark = " (in use)"
			}
			s.say("- %s%s: %s\n", markdown.Code(name), mark, markdown.Escape(headline(cmp.Or(all[name].Description, all[name].Text()))))
		}
		s.say("\nChoose with `/personality NAME`, or turn it off with `/personality none`.")
		return nil
	}
	return fmt.Errorf("There is no personality %q. Choose from none, %s.", call.args, strings.Join(names, ", "))
}

func customPromptCommand(_ context.Context, s *Session, call *commandCall) error {
	switch current := prompt.Addition(s.config()); {
	case call.args == "clear":
		return s.changePromptAddition("Nothing is added to the system prompt", func() error { return prompt.SetAddition(s.config(), "") })
	case call.args != "":
		return s.changePromptAddition("Your text is added to the system prompt", func() error { return prompt.SetAddition(s.config(), call.args) })
	case current == "":
		s.say("Nothing is added to the system prompt. Add something with `/prompt TEXT`.")
	default:
		s.say("Added to the system prompt:\n\n%s\n\nRemove it with `/prompt clear`.", markdown.Fence("", current))
	}
	return nil
}

// changePromptAddition shows any text of the user's own that save replaces, so it is not lost.
func (s *Session) changePromptAddition(outcome string, save func() error) error {
	old := prompt.Addition(s.config())
	if err := save(); err != nil {
		return err
	}
	s.system = ""
	s.say("%s, here and in new sessions.", outcome)
	named := slices.Collect(maps.Values(prompt.Personalities(s.config())))
	if old != "" && !slices.ContainsFunc(named, func(p prompt.Personality) bool { return p.Text() == old }) {
		s.say(" This replaces the text below, which `/prompt` can set again.\n\n%s", markdown.Fence("", old))
	}
	return nil
}
