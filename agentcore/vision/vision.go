// Package vision puts images into words for a model that cannot see them.
package vision

import (
	"context"
	"errors"
	"slices"

	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/provider"
)

var inputMode = config.Declare("agent.image_input_mode", "auto",
	"How images reach the model: native, text (described by auxiliary.vision), or auto, which is text only for a model that cannot see.")

const instructions = "Describe the attached images for a programmer who cannot see them. " +
	"Copy any text, code and error messages exactly, then give the layout and whatever looks wrong."

// Interpreter serves one session, one request at a time. The zero value is ready.
type Interpreter struct {
	// blind holds the models that have refused an image.
	blind map[string]bool
	// shown is the model that the last request showed an image to, if any.
	shown string
	// described maps a message to its stand-in, which is made once so that the
	// provider's cache keeps hitting.
	described map[*llm.Message]*llm.Message
}

// Refused notes that the last request's model takes no images, and reports
// whether the next request will differ.
func (in *Interpreter) Refused() bool {
	if in.shown == "" || in.blind[in.shown] {
		return false
	}
	if in.blind == nil {
		in.blind = map[string]bool{}
	}
	in.blind[in.shown] = true
	return true
}

// Prepare returns the history as it is, or with its images replaced by words.
func (in *Interpreter) Prepare(ctx context.Context, cfg *config.Config, model *provider.Model, history []*llm.Message, warn func(string, ...any)) ([]*llm.Message, error) {
	in.shown = ""
	if !slices.ContainsFunc(history, func(m *llm.Message) bool { return len(m.Images) > 0 }) {
		return history, nil
	}
	mode := inputMode.Get(cfg)
	blind := in.blind[model.ID()] || model.Blind && mode != "native"
	if !blind && mode != "text" {
		in.shown = model.ID()
		return history, nil
	}
	history, described := slices.Clone(history), map[*llm.Message]*llm.Message{}
	for i, m := range history {
		if len(m.Images) == 0 {
			continue
		}
		if history[i] = in.described[m]; history[i] == nil {
			words, err := describe(ctx, cfg, model, blind, m.Images)
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			if err != nil {
				warn("An image was left out. %v", err)
				words = "[An image was attached here, but you cannot see it. Say so if it matters.]"
			}
			history[i] = new(*m)
			history[i].Sent, history[i].Images = m.ForModel()+"\n\n"+words, nil
		}
		described[m] = history[i]
	}
	in.described = described
	return history, nil
}

func describe(ctx context.Context, cfg *config.Config, main *provider.Model, mainIsBlind bool, images []llm.Image) (string, error) {
	seer, err := provider.Auxiliary(cfg, "vision", main)
	if err != nil {
		return "", err
	}
	if mainIsBlind && seer.ID() == main.ID() && seer.BaseURL == main.BaseURL {
		return "", errors.New(main.ID() + " cannot see. Choose another model, or set auxiliary.vision.model to one that describes images for it.")
	}
	reply, err := seer.Complete(ctx, &llm.Request{Messages: []*llm.Message{{Role: llm.User, Text: instructions, Images: images}}})
	if err != nil {
		return "", err
	}
	return "[An image was attached here. Another model describes it:\n" + reply.Message.Text + "]", nil
}
