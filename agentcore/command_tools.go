package agentcore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/tools"
	"hermes-acp/internal/markdown"
)

func init() {
	declareCommand(command{name: "tools", hint: "[list|disable|enable] [NAME...]", description: "List the tools, or turn tools and toolsets off and on for this session", run: toolsCommand})
	declareCommand(command{name: "toolsets", description: "List the toolsets and their tools", run: toolsetsCommand})
}

// status is empty for a tool that the model is offered.
func (c *toolChoices) status(tool tools.Tool, offered []llm.ToolSpec) string {
	switch {
	case c.barred(tool):
		return " (off in `agent.disabled_toolsets`)"
	case c.hides(tool):
		return " (off)"
	case slices.ContainsFunc(offered, func(spec llm.ToolSpec) bool { return spec.Name == tool.Name }):
		return ""
	case tool.OnDemand:
		return " (on demand)"
	}
	return " (off)"
}

func toolsetsCommand(_ context.Context, s *Session, _ *commandCall) error {
	c := stateOf[*toolChoices](s)
	offered := c.offered(s.toolbox())
	sets, members := groupByToolset(c.all())
	for _, set := range sets {
		var names []string
		for _, tool := range members[set] {
			names = append(names, markdown.Code(tool.Name)+c.status(tool, offered))
		}
		s.say("- **%s**: %s\n", markdown.Escape(set), strings.Join(names, ", "))
	}
	return nil
}

func toolsCommand(_ context.Context, s *Session, call *commandCall) error {
	c := stateOf[*toolChoices](s)
	action, names := cutWord(call.args)
	switch {
	case action == "" || action == "list":
		offered := c.offered(s.toolbox())
		for _, tool := range c.all() {
			summary, _, _ := strings.Cut(tool.Description, ". ")
			s.say("- %s%s: %s\n", markdown.Code(tool.Name), c.status(tool, offered), markdown.Escape(headline(summary)))
		}
		return nil
	case action != "disable" && action != "enable" || names == "":
		return errors.New("Write /tools, /tools disable NAME or /tools enable NAME, with the name of a tool or toolset.")
	}
	chosen, err := c.named(strings.Fields(names))
	if err != nil {
		return err
	}
	if at := slices.IndexFunc(chosen, c.barred); at >= 0 && action == "enable" {
		return fmt.Errorf("The toolset %s is in agent.disabled_toolsets. Remove it there, in %s.", chosen[at].Toolset, s.agent.home.ConfigFile())
	}
	for _, tool := range chosen {
		if c.turnOff(tool.Name, action == "disable"); tool.OnDemand && action == "enable" {
			c.load(tool.Toolset)
		}
	}
	s.say("For this session, %sd: %s.", action, markdown.Escape(strings.Join(toolNames(chosen), ", ")))
	return nil
}

// named returns the tools with these names, or in toolsets with them.
func (c *toolChoices) named(names []string) (chosen toolbox, err error) {
	for _, name := range names {
		found := slices.DeleteFunc(c.all(), func(tool tools.Tool) bool { return tool.Name != name && tool.Toolset != name })
		if len(found) == 0 {
			return nil, fmt.Errorf("There is no tool or toolset %s. /toolsets lists them.", name)
		}
		chosen = append(chosen, found...)
	}
	return chosen, nil
}
