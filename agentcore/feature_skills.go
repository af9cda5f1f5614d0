package agentcore

import (
	"context"

	"hermes-acp/agentcore/skills"
	"hermes-acp/agentcore/tools"
)

// maxBrokenSkillWarnings keeps a damaged folder from flooding a new session.
const maxBrokenSkillWarnings = 3

// sessionSkills is the state of the skills feature.
type sessionSkills struct {
	*skills.Shelf
	// shown is the skill that "/skills install confirm" would install.
	shown *skills.Bundle
}

func init() {
	declareFeature(50, func(s *Session) part {
		shelf := &skills.Shelf{Config: s.config, Platform: s.options.Source, SessionID: s.id, Changed: func() { s.show(s.Commands()) }}
		return part{
			state:     &sessionSkills{Shelf: shelf},
			tools:     shelf.Tools,
			commands:  func() []*command { return skillCommands(shelf.Catalog()) },
			prompt:    func(t *turn) string { return t.skillIndex(shelf.Catalog()) },
			afterTurn: func(*turn) { shelf.EndTurn() },
			aroundCall: func(_ context.Context, c *call) (func(*tools.Result), error) {
				if c.turn.tools.find(skills.ManageTool) != nil {
					c.notes = append(c.notes, shelf.CountCall()...)
				}
				return nil, nil
			},
		}
	})
}

func (t *turn) skillIndex(catalog skills.Catalog) string {
	for _, fault := range catalog.Broken[:min(len(catalog.Broken), maxBrokenSkillWarnings)] {
		t.warn("A skill was left out: %s. /skills lists every fault.", fault)
	}
	if t.tools.find(skills.ViewTool) == nil {
		return ""
	}
	return catalog.Index(t.tools, stateOf[*systemWindow](t.Session).tokens)
}

func skillCommands(catalog skills.Catalog) []*command {
	commands, taken := make([]*command, 0, len(catalog.Skills)), map[string]bool{}
	for i := range catalog.Skills {
		skill := &catalog.Skills[i]
		if name := skill.Command(); !taken[name] {
			taken[name] = true
			commands = append(commands, &command{
				name: name, hint: "[request]", description: skill.Summary(),
				run: func(ctx context.Context, s *Session, call *commandCall) error {
					return s.invokeSkill(ctx, *skill, call)
				},
			})
		}
	}
	return commands
}

// invokeSkill starts a turn that people see as typed, and the model with the skill ahead of it.
func (s *Session) invokeSkill(ctx context.Context, skill skills.Skill, call *commandCall) error {
	view, err := skill.Open(ctx, s.config(), s.id)
	if err != nil {
		return err
	}
	call.prompt = call.input.message(s.Dir())
	call.prompt.Sent = view.Prompt() + "\n\n" + call.prompt.ForModel()
	return nil
}
