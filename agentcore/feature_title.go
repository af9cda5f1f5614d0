package agentcore

import (
	"cmp"
	"context"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"

	"hermes-acp/agentcore/compress"
	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/event"
	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/state"
)

var (
	titlesOn      = config.Declare("auxiliary.title_generation.enabled", true, "Have a model name each session after its first turn.")
	titleLanguage = config.Declare("auxiliary.title_generation.language", "", "Language of those titles. By default, the user's.")
)

const titleInstructions = "You name conversations. Answer with a title of three to seven words for the exchange that you are given, and nothing else. Write it in "

func init() {
	declareFeature(195, func(s *Session) part {
		ctx, stop := context.WithCancel(s.agent.ctx)
		n := &namer{}
		return part{afterTurn: func(t *turn) { n.afterTurn(ctx, t) }, close: func() { stop(); n.running.Wait() }}
	})
}

// namer has a model replace the title that a session's first prompt gave it.
type namer struct {
	running sync.WaitGroup
	// tried is the provisional title that was last worked on. Each gets one attempt.
	tried atomic.Pointer[string]
}

func (n *namer) afterTurn(ctx context.Context, t *turn) {
	h := t.history
	// During the first turn the session may not be stored yet.
	waiting := t.position == 0 || h.provisionalTitle.Load() != nil
	if !waiting || len(h.prompts) == 0 || !titlesOn.Get(t.config()) || t.options.Source != "acp" && t.options.Source != "cli" {
		return
	}
	prompt, answer := h.prompts[0], h.messages[len(h.messages)-1]
	if answer.Role != llm.Assistant {
		return
	}
	n.running.Go(func() {
		db, err := h.database(ctx)
		if old := h.provisionalTitle.Load(); err == nil && old != nil && n.tried.Swap(old) != old {
			err = t.improveTitle(ctx, db, old, prompt, answer)
			h.provisionalTitle.CompareAndSwap(old, nil)
		}
		if err != nil && ctx.Err() == nil {
			slog.Info("the session keeps its first prompt as its title", "cause", err)
		}
	})
}

func (s *Session) improveTitle(ctx context.Context, db *state.DB, old *string, prompt, answer *llm.Message) error {
	const excerpt = 600
	model, err := s.auxiliaryModel("title_generation")
	if err != nil {
		return err
	}
	language := cmp.Or(titleLanguage.Get(s.config()), "the user's language")
	exchange := "User: " + compress.Clip(prompt.Text, excerpt) + "\n\nAssistant: " + compress.Clip(answer.Text, excerpt)
	reply, err := model.Complete(ctx, &llm.Request{System: titleInstructions + language + ".", Messages: []*llm.Message{{Role: llm.User, Text: exchange}}})
	if err != nil {
		return err
	}
	s.countSideUsage(reply.Usage)
	// Held so that a title which the user sets meanwhile is also the last one shown.
	s.history.naming.Lock()
	defer s.history.naming.Unlock()
	if s.history.provisionalTitle.Load() != old {
		return nil
	}
	title, err := db.SetAutoTitle(ctx, s.id, *old, titleFrom(reply.Message.Text))
	if err == nil && title != *old {
		s.show(event.Title(title))
	}
	return err
}

// titleFrom drops what small models put around a title.
func titleFrom(answer string) string {
	const wrapping = " \"'`*#“”."
	if _, after, thought := strings.Cut(answer, "</think>"); thought {
		answer = after
	}
	line, _, _ := strings.Cut(strings.TrimSpace(answer), "\n")
	return headline(strings.Trim(strings.TrimPrefix(strings.TrimLeft(line, wrapping), "Title:"), wrapping))
}
