package tui

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"hermes-acp/agentcore"
	"hermes-acp/agentcore/event"
)

// frontend carries one session's events and questions to the event loop.
type frontend struct {
	agentcore.NoBuffers
	send func(tea.Msg)
	// early holds the events that came while another session had the screen.
	early []event.Event
}

// Show implements [agentcore.Frontend].
func (f *frontend) Show(e event.Event) {
	f.send(change(func(m *model) {
		if m.front == f {
			m.show(e)
		} else {
			f.early = append(f.early, e)
		}
	}))
}

// Ask implements [agentcore.Frontend].
func (f *frontend) Ask(ctx context.Context, approval event.Approval) (event.Answer, error) {
	return f.await(ctx, &ask{approval: &approval})
}

// CanAskQuestions implements [agentcore.Questioner].
func (*frontend) CanAskQuestions() bool { return true }

// AskQuestion implements [agentcore.Questioner].
func (f *frontend) AskQuestion(ctx context.Context, question event.Question) (string, error) {
	answer, err := f.await(ctx, &ask{question: question})
	return answer.Reason, err
}

func (f *frontend) await(ctx context.Context, a *ask) (event.Answer, error) {
	a.answered = make(chan event.Answer, 1)
	f.send(change(func(m *model) { m.addAsk(a) }))
	select {
	case answer := <-a.answered:
		return answer, nil
	case <-ctx.Done():
		f.send(change(func(m *model) { m.removeAsk(a) }))
		return event.Answer{}, ctx.Err()
	}
}
