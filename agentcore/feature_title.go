package agentcore

import (
	"context"
	"log/slog"
	"strings"
	"sync"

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
		var naming sync.WaitGroup
		return part{
			beforeTurn: func(_ context.Context, t *turn) []string {
				if t.position == 0 && t.history.stored.Load() {
					t.history.titleIfUntitled(headline(t.prompt.Text))
				}
				return nil
			},
			afterTurn: func(t *turn) {
				answer := t.history.messages[len(t.history.messages)-1]
				if answer.Role != llm.Assistant || !titlesOn.Get(t.config()) || t.position > 0 && t.history.provisionalTitle.Load() == nil {
					return
				}
				first := t.history.prompts[0]
				naming.Go(func() {
					if err := s.improveTitle(ctx, first, answer); err != nil && ctx.Err() == nil {
						slog.Info("the session keeps its first prompt as its title", "cause", err)
					}
				})
			},
			close: func() { stop(); naming.Wait() },
		}
	})
}

// titleIfUntitled serves a session that was stored before its first prompt, as after /new.
func (h *history) titleIfUntitled(wanted string) {
	h.journal.add(func(ctx context.Context, db *state.DB) error {
		if row, err := db.Get(ctx, h.session.id); err != nil || row.Title != "" {
			return nil //nolint:nilerr // The prompt is next in line, and reports any fault.
		}
		if title, err := db.SetAutoTitle(ctx, h.session.id, "", wanted); err == nil {
			h.provisionalTitle.Store(&title)
			h.session.show(event.Title(title))
		}
		return nil
	})
}

// improveTitle has a model replace the title that the first prompt gave.
func (s *Session) improveTitle(ctx context.Context, prompt, answer *llm.Message) error {
	const excerpt = 600
	db, err := s.history.database(ctx)
	old := s.history.provisionalTitle.Swap(nil)
	if err != nil || old == nil {
		return err
	}
	model, err := s.auxiliaryModel("title_generation")
	if err != nil {
		return err
	}
	language := titleLanguage.Get(s.config())
	if language == "" {
		language = "the user's language"
	}
	exchange := "User: " + compress.Clip(prompt.Text, excerpt) + "\n\nAssistant: " + compress.Clip(answer.Text, excerpt)
	reply, err := model.Complete(ctx, &llm.Request{System: titleInstructions + language + ".", Messages: []*llm.Message{{Role: llm.User, Text: exchange}}})
	if err != nil {
		return err
	}
	s.countSideUsage(reply.Usage)
	// Held so that a title which the user sets meanwhile is also the last one shown.
	s.history.naming.Lock()
	defer s.history.naming.Unlock()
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
