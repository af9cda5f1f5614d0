package agentcore

import (
	"context"
	"log/slog"
	"strings"

	"hermes-acp/agentcore/approval"
	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/state"
)

const (
	enteredPlanMode = "Plan mode is on: you can read and search, but every change is refused. Investigate, then answer with a concrete plan."
	leftPlanMode    = "Plan mode is off: you can make changes again."
)

const notesOpen, notesClose = "<system-note>\n", "\n</system-note>\n\n"

// withoutNotes returns a new message with what the user sent: text, attachments and images.
func withoutNotes(prompt *llm.Message) *llm.Message {
	m := &llm.Message{Role: llm.User, Text: prompt.Text, Sent: prompt.Sent, Images: prompt.Images}
	if _, own, found := strings.Cut(m.Sent, notesClose); found && strings.HasPrefix(m.Sent, notesOpen) {
		m.Sent = own
	}
	return m
}

// attachNotes puts what happened since the last turn ahead of the prompt. It
// goes there, not in the system prompt, so that the provider's cache still
// hits. Call delivered once the prompt is on its way to storage.
func (t *turn) attachNotes(ctx context.Context) (delivered func()) {
	notes, delivered := t.storedNotes(ctx)
	if t.policy.Mode() == approval.Plan {
		notes = append(notes, enteredPlanMode)
	} else if t.position > 0 && strings.Contains(t.history.prompts[t.position-1].Sent, enteredPlanMode) {
		notes = append(notes, leftPlanMode)
	}
	for _, p := range t.parts {
		if p.beforeTurn != nil {
			notes = append(notes, p.beforeTurn(ctx, t)...)
		}
	}
	if len(notes) > 0 {
		t.prompt.Sent = notesOpen + strings.Join(notes, "\n\n") + notesClose + t.prompt.ForModel()
	}
	return delivered
}

func (t *turn) storedNotes(ctx context.Context) (texts []string, delivered func()) {
	nothing := func() {}
	if !t.history.stored.Load() {
		return nil, nothing
	}
	store, err := t.agent.checkpoints.get(ctx)
	if err != nil {
		return nil, nothing // The first write will report it.
	}
	notes, err := store.Notes(t.id)
	if err != nil {
		t.warn("The model could not be told about earlier rollbacks: %v", err)
	}
	if len(notes) == 0 {
		return nil, nothing
	}
	for _, note := range notes {
		texts = append(texts, note.Text)
	}
	return texts, func() {
		// Behind the prompt in the journal: a crash repeats a note rather than losing it.
		t.history.journal.add(func(context.Context, *state.DB) error {
			if err := store.DropNotes(t.id, notes[len(notes)-1].ID); err != nil {
				slog.Warn("a note for the model will be repeated", "cause", err)
			}
			return nil
		})
	}
}
