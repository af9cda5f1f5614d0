package agentcore

import (
	"context"
	"fmt"
	"slices"

	"hermes-acp/agentcore/approval"
	"hermes-acp/agentcore/event"
	"hermes-acp/agentcore/provider"
	"hermes-acp/agentcore/state"
)

// The ids of the settings that every session has.
const (
	ModeSetting  = "mode"
	ModelSetting = "model"
)

// noModel is the model picker's value while the configured model cannot be used.
const noModel = "none:"

// setting is a picker that a part adds.
type setting struct {
	event.Setting
	set func(value string) error
}

func (s *Session) partSettings() (settings []setting) {
	for _, p := range s.parts {
		if p.settings != nil {
			settings = append(settings, p.settings()...)
		}
	}
	return settings
}

// Settings returns the session's pickers. There is none for the model until a
// provider is set up.
func (s *Session) Settings() event.Settings {
	settings := event.Settings{s.modeSetting()}
	if model := s.modelSetting(); len(model.Choices) > 0 {
		settings = append(settings, model)
	}
	for _, added := range s.partSettings() {
		settings = append(settings, added.Setting)
	}
	return settings
}

// Set changes a setting. It holds from the next tool call or model request.
func (s *Session) Set(id, value string) (err error) {
	switch id {
	case ModeSetting:
		if err = s.UseMode(value); err == nil {
			s.rememberMode()
		}
	case ModelSetting:
		err = s.setModel(value)
	default:
		err = fmt.Errorf("there is no setting %q", id)
		for _, added := range s.partSettings() {
			if added.ID == id {
				err = added.set(value)
			}
		}
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrBadRequest, err)
	}
	s.show(s.Settings())
	return nil
}

// UseMode sets the mode for this session without remembering it for the workspace.
func (s *Session) UseMode(name string) error {
	mode, err := approval.ParseMode(name)
	if err == nil {
		s.policy.SetMode(mode)
	}
	return err
}

func (s *Session) rememberMode() {
	if err := s.policy.RememberMode(); err != nil {
		s.warn("The mode holds for this session only: %v", err)
	}
}

func (s *Session) modeSetting() event.Setting {
	setting := event.Setting{ID: ModeSetting, Name: "Mode", Category: "mode", Current: string(s.policy.Mode())}
	for _, m := range approval.Modes() {
		setting.Choices = append(setting.Choices, event.Choice{Value: string(m.Mode), Name: m.Name, Description: m.Description})
	}
	return setting
}

func (s *Session) modelSetting() event.Setting {
	setting := event.Setting{ID: ModelSetting, Name: "Model", Category: "model"}
	cfg := s.agent.lastGoodConfig()
	providers := provider.Providers(cfg)
	current := event.Choice{Value: noModel, Name: "Choose a model"}
	if model, err := s.model(); err == nil {
		current = event.Choice{Value: model.ID(), Name: model.Name, Description: model.Provider}
		if !slices.Contains(providers, model.Provider) {
			providers = slices.Insert(providers, 0, model.Provider)
		}
	} else if len(providers) == 0 {
		return setting
	}
	stateOf[*modelTuning](s).discoverAll(providers)
	setting.Current = current.Value
	for _, c := range provider.Choices(cfg, providers...) {
		setting.Choices = append(setting.Choices, event.Choice{Value: c.ID, Name: c.Name, Description: c.Description})
	}
	if !slices.ContainsFunc(setting.Choices, func(c event.Choice) bool { return c.Value == current.Value }) {
		setting.Choices = slices.Insert(setting.Choices, 0, current)
	}
	return setting
}

func (s *Session) model() (*provider.Model, error) {
	if s.fixedModel != nil {
		return s.fixedModel, nil
	}
	s.mu.Lock()
	choice := s.modelChoice
	s.mu.Unlock()
	return provider.Resolve(s.agent.lastGoodConfig(), choice)
}

func (s *Session) chooseModel(choice string) error {
	model, err := provider.Resolve(s.agent.lastGoodConfig(), choice)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.modelChoice = model.ID()
	return nil
}

func (s *Session) setModel(choice string) error {
	if err := s.chooseModel(choice); err != nil {
		return err
	}
	s.storeModel()
	return nil
}

// storeModel saves the session's model, effort and speed. A new session's go with its first message.
func (s *Session) storeModel() {
	s.history.journal.add(func(ctx context.Context, db *state.DB) error {
		if !s.history.stored.Load() {
			return nil
		}
		return db.SetModel(ctx, s.row())
	})
}

// restoreModel goes back to the model that a stored session last used.
func (s *Session) restoreModel(row state.Session) {
	defer s.encodeAhead()
	stateOf[*modelTuning](s).restore(row.Effort, row.Speed)
	choice := row.Model
	if row.Provider != "" {
		choice = provider.ID(row.Provider, row.Model)
	}
	// The name of a provider that is gone would be taken for a part of the model's.
	_, known := provider.Known(s.agent.lastGoodConfig(), row.Provider)
	if row.Model == "" || (known || row.Provider == "") && s.chooseModel(choice) == nil {
		return
	}
	if configured, err := s.model(); err == nil {
		s.warn("This session used %s, which is not set up now. The next prompt will go to %s.", choice, configured.ID())
	}
}
