package agentcore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/provider"
	"hermes-acp/internal/markdown"
)

// maxModelsShown keeps a list of hundreds of models out of the chat.
const maxModelsShown = 30

func init() {
	declareCommand(command{
		name: "model", hint: "[[provider:]model] [--save]", immediate: true,
		description: "Show or change the model; --save keeps it for new sessions",
		run:         modelCommand,
	})
	declareCommand(command{
		name: "provider", hint: "[NAME [SEARCH]]", immediate: true,
		description: "List the providers that are set up, or the models of one",
		run:         providerCommand,
	})
	declareCommand(command{
		name: "reasoning", hint: "[none|minimal|low|medium|high|xhigh|max|default] [--global]", immediate: true,
		description: "Show or change how hard the model thinks",
		run:         reasoningCommand,
	})
}

// cutModelFlag takes a flag out of a command's arguments.
func cutModelFlag(args, flag string) (rest string, found bool) {
	words := strings.Fields(args)
	found = slices.Contains(words, flag)
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == flag }), " "), found
}

func modelCommand(ctx context.Context, s *Session, call *commandCall) error {
	choice, save := cutModelFlag(call.args, "--save")
	if strings.HasPrefix(choice, "-") || strings.Contains(choice, " -") {
		return errors.New("Use /model provider:model, and add --save to keep it for new sessions.")
	}
	if id, ok := provider.Known(s.agent.lastGoodConfig(), choice); ok {
		choice = id + ":"
	}
	if choice != "" {
		if err := s.setModel(choice); err != nil {
			return err
		}
		s.show(s.Settings())
	}
	model, err := s.model()
	if err != nil {
		return err
	}
	s.say("Model: %s.", markdown.Code(model.ID()))
	if save {
		if err := provider.SaveChoice(s.agent.home, model.ID()); err != nil {
			return err
		}
		s.say(" New sessions start with it. Hermes Agent keeps its own model.")
	}
	if call.args == "" {
		s.say("\n\n")
		s.listModels(ctx, model.Provider, "")
	}
	return nil
}

func providerCommand(ctx context.Context, s *Session, call *commandCall) error {
	cfg := s.agent.lastGoodConfig()
	if name, search := cutWord(call.args); name != "" {
		id, ok := provider.Known(cfg, name)
		if !ok {
			return fmt.Errorf("There is no provider %q. Use /provider to see those that are set up.", name)
		}
		s.listModels(ctx, id, search)
		return nil
	}
	current, err := s.model()
	if err != nil {
		s.say("%v\n\n", err)
	}
	for _, id := range provider.Providers(cfg) {
		mark := ""
		if err == nil && id == current.Provider {
			mark = " (in use)"
		}
		s.say("- %s%s\n", markdown.Code(id), mark)
	}
	s.say("\nSee a provider's models with `/provider NAME`. Add one with `hermes-acp setup`.")
	return nil
}

func (s *Session) listModels(ctx context.Context, id, search string) {
	cfg := s.agent.lastGoodConfig()
	changed, err := provider.Discover(ctx, cfg, id)
	if changed {
		s.show(s.Settings())
	}
	if err != nil {
		s.warn("The list of models could not be fetched. %v", err)
	}
	choices := slices.DeleteFunc(provider.Choices(cfg, id), func(c provider.Choice) bool {
		return !strings.Contains(strings.ToLower(c.Name), strings.ToLower(search))
	})
	for _, c := range choices[:min(len(choices), maxModelsShown)] {
		s.say("- %s%s\n", markdown.Code(c.ID), strings.TrimPrefix(c.Description, id))
	}
	switch {
	case len(choices) == 0:
		s.say("No model was found.\n")
	case len(choices) > maxModelsShown:
		s.say("\nThere are %d more. Search them with %s.\n", len(choices)-maxModelsShown, markdown.Code("/provider "+id+" WORD"))
	}
	s.say("\nChoose one with `/model provider:model`.")
}

func reasoningCommand(_ context.Context, s *Session, call *commandCall) error {
	model, err := s.model()
	if err != nil {
		return err
	}
	m := stateOf[*modelTuning](s)
	effort, global := cutModelFlag(strings.ToLower(call.args), "--global")
	if effort != "" {
		if err := m.setEffort(effort); err != nil {
			return err
		}
		s.show(s.Settings())
	}
	effort = m.currentEffort(model)
	if global {
		if err := config.SetValue(s.agent.home, "agent.reasoning_effort", strings.TrimPrefix(effort, providersEffort)); err != nil {
			return err
		}
	}
	s.say("Reasoning effort: %s.", markdown.Code(effort))
	return nil
}
