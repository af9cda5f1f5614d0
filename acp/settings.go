package acp

import (
	"fmt"

	sdk "github.com/coder/acp-go-sdk"

	"hermes-acp/agentcore"
	"hermes-acp/agentcore/event"
)

func init() {
	declareOrdered(sdk.AgentMethodSessionSetMode, func(r *request, p sdk.SetSessionModeRequest) (empty, error) {
		_, err := r.set(p.SessionId, agentcore.ModeSetting, string(p.ModeId))
		return empty{}, err
	})
	declareOrdered(sdk.AgentMethodSessionSetConfigOption, func(r *request, p sdk.SetSessionConfigOptionRequest) (sdk.SetSessionConfigOptionResponse, error) {
		if p.ValueId == nil {
			return sdk.SetSessionConfigOptionResponse{}, fmt.Errorf("%w: the value must be one of the option's choices", agentcore.ErrBadRequest)
		}
		settings, err := r.set(p.ValueId.SessionId, string(p.ValueId.ConfigId), string(p.ValueId.Value))
		return sdk.SetSessionConfigOptionResponse{ConfigOptions: configOptions(settings)}, err
	})
}

func (r *request) set(id sdk.SessionId, setting, value string) (event.Settings, error) {
	session, err := r.session(id)
	if err == nil {
		err = session.Set(setting, value)
	}
	if err != nil {
		return nil, err
	}
	return session.Settings(), nil
}

func configOptions(settings event.Settings) []sdk.SessionConfigOption {
	options := make([]sdk.SessionConfigOption, len(settings))
	for i, setting := range settings {
		choices := make(sdk.SessionConfigSelectOptionsUngrouped, len(setting.Choices))
		for j, c := range setting.Choices {
			choices[j] = sdk.SessionConfigSelectOption{Value: sdk.SessionConfigValueId(c.Value), Name: c.Name, Description: optional(c.Description)}
		}
		options[i].Select = &sdk.SessionConfigOptionSelect{
			Type: "select", Id: sdk.SessionConfigId(setting.ID), Name: setting.Name,
			Category:     optional(sdk.SessionConfigOptionCategory(setting.Category)),
			CurrentValue: sdk.SessionConfigValueId(setting.Current),
			Options:      sdk.SessionConfigSelectOptions{Ungrouped: &choices},
		}
	}
	return options
}

// modeState repeats the mode picker for editors that predate config options.
func modeState(settings event.Settings) *sdk.SessionModeState {
	setting := settings.Get(agentcore.ModeSetting)
	modes := &sdk.SessionModeState{CurrentModeId: sdk.SessionModeId(setting.Current)}
	for _, c := range setting.Choices {
		modes.AvailableModes = append(modes.AvailableModes, sdk.SessionMode{Id: sdk.SessionModeId(c.Value), Name: c.Name, Description: optional(c.Description)})
	}
	return modes
}
