// Package vision puts images into words for a model that cannot see them.
package vision

import (
	"cmp"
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

const unseen = "[An image was attached here, but you cannot see it. Say so if it matters.]"

// Warn tells the user of something.
type Warn func(format string, args ...any)

// Interpreter serves one session, one request at a time.
type Interpreter struct {
	// Count is given the usage of each description.
	Count func(llm.Usage)

	// blind holds the ids of the models that have refused to see.
	blind []string
	// shown is the newest message whose images the last request showed, and shownTo that request's model.
	shown   *llm.Message
	shownTo string
	// bad and described map messages to their stand-ins, each made once so that
	// the provider's cache keeps hitting. Those in bad serve every model.
	bad, described map[*llm.Message]*llm.Message
}

// Recover reports whether a request failed over an image that the next will not show.
// Otherwise that image would fail every later request of the session.
func (in *Interpreter) Recover(err error, warn Warn) bool {
	switch {
	case in.shown == nil:
		return false
	case provider.IsImageRefused(err):
		in.blind = append(in.blind, in.shownTo)
	case provider.IsImageBad(err):
		warn("An image was left out. %v", err)
		in.bad[in.shown] = inWords(in.shown, unseen)
	default:
		return false
	}
	return true
}

// Prepare returns the history with words in place of the images that the model cannot take.
func (in *Interpreter) Prepare(ctx context.Context, cfg *config.Config, model *provider.Model, history []*llm.Message, warn Warn) ([]*llm.Message, error) {
	in.shown, in.shownTo = nil, model.ID()
	if !slices.ContainsFunc(history, func(m *llm.Message) bool { return len(m.Images) > 0 }) {
		in.bad, in.described = nil, nil
		return history, nil
	}
	if in.bad == nil {
		in.bad, in.described = map[*llm.Message]*llm.Message{}, map[*llm.Message]*llm.Message{}
	}
	mode := inputMode.Get(cfg)
	blind := slices.Contains(in.blind, model.ID()) || model.Blind && mode != "native"
	history = slices.Clone(history)
	for i, m := range history {
		switch {
		case len(m.Images) == 0:
		case in.bad[m] != nil:
			history[i] = in.bad[m]
		case !blind && mode != "text":
			in.shown = m
		case in.described[m] != nil:
			history[i] = in.described[m]
		default:
			words, err := in.describe(ctx, cfg, model, blind, m.Images)
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			if err != nil {
				warn("An image was left out. %v", err)
			}
			history[i] = inWords(m, cmp.Or(words, unseen))
			in.described[m] = history[i]
		}
	}
	return history, nil
}

func inWords(m *llm.Message, words string) *llm.Message {
	standIn := *m
	standIn.Sent, standIn.Images = m.ForModel()+"\n\n"+words, nil
	return &standIn
}

func (in *Interpreter) describe(ctx context.Context, cfg *config.Config, main *provider.Model, mainIsBlind bool, images []llm.Image) (string, error) {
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
	in.Count(reply.Usage)
	return "[An image was attached here. Another model describes it:\n" + reply.Message.Text + "]", nil
}
