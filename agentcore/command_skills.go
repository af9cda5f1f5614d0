package agentcore

import (
	"context"
	"errors"

	"hermes-acp/agentcore/skills"
	"hermes-acp/internal/markdown"
	"hermes-acp/internal/termtext"
)

const skillsHint = "[search WORDS | inspect NAME | install SOURCE [NAME] | remove NAME | pending | approve ID | reject ID]"

func init() {
	declareCommand(command{
		name: "skills", hint: skillsHint,
		description: "List, search, inspect, install or remove skills",
		run:         skillsCommand,
	})
}

func skillsCommand(ctx context.Context, s *Session, call *commandCall) error {
	state := stateOf[*sessionSkills](s)
	defer state.Refresh()
	switch verb, rest := cutWord(call.args); verb {
	case "", "list", "browse", "search":
		s.listSkills(state.Refresh().Search(rest))
		return nil
	case "inspect":
		return s.inspectSkill(rest)
	case "install":
		return s.installSkill(ctx, state, rest)
	case "remove":
		outcome, err := skills.Remove(ctx, s.config(), rest)
		s.say("%s", markdown.Escape(outcome))
		return err
	case "pending", "approve", "reject":
		return pendingWrites[skills.Change]{s, skills.Pending(s.agent.home)}.run(ctx, verb, rest)
	}
	return errors.New("Use /skills " + skillsHint + ".")
}

func (s *Session) listSkills(catalog skills.Catalog) {
	if len(catalog.Skills) == 0 {
		s.say("No skills found. Ask the agent to save one, or use `/skills install` with a folder or git URL.\n")
	}
	for _, skill := range catalog.Skills {
		s.say("- %s %s\n", markdown.Code("/"+skill.Command()), markdown.Escape(skill.Summary()))
	}
	for _, fault := range catalog.Faults() {
		s.say("\nTo fix: %s.\n", markdown.Escape(fault))
	}
}

func (s *Session) inspectSkill(name string) error {
	bundle, err := skills.Scan(s.config()).Bundle(name)
	if err == nil {
		s.say("%s", markdown.Fence("", termtext.Safe(bundle.String())))
	}
	return err
}

// installSkill takes two commands: the first shows the skill, and the second installs just that.
func (s *Session) installSkill(ctx context.Context, state *sessionSkills, args string) error {
	shown := state.shown
	state.shown = nil
	if args == "confirm" && shown != nil {
		outcome, err := shown.Install(ctx, s.config(), "")
		s.say("%s", markdown.Escape(outcome))
		return err
	}
	if args == "" || args == "confirm" {
		return errors.New("Give a folder or a git URL: /skills install SOURCE [NAME].")
	}
	source, name := cutWord(args)
	bundle, err := skills.Fetch(ctx, s.Dir(), source, name)
	if err != nil {
		return err
	}
	dir, err := bundle.Destination(s.config(), "")
	if err != nil {
		return err
	}
	state.shown = bundle
	s.say("%s\n\nThe agent will follow these instructions. To install them in %s, send `/skills install confirm`.",
		markdown.Fence("", termtext.Safe(bundle.String())), markdown.Code(dir))
	return nil
}
