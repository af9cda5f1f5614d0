package agentcore

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"hermes-acp/checkpoints"
)

const interruptedRestore = "A rollback or redo of your changes was interrupted, so files may not be as you left them. Read a file again before you rely on it."

// guarded runs a restore and the bookkeeping after it. If the process dies in between, the model is told.
func (s *Session) guarded(ctx context.Context, restore func(*checkpoints.Store) (*Restored, error)) (*Restored, error) {
	store, err := s.agent.checkpoints.get(ctx)
	if err != nil {
		return nil, err
	}
	drop, err := store.HoldNote(ctx, s.id, interruptedRestore)
	if err != nil {
		return nil, fmt.Errorf("Nothing was changed, because the checkpoints cannot be written: %w", s.agent.withRemedy(err))
	}
	result, err := restore(store)
	return result, s.agent.withRemedy(errors.Join(err, drop()))
}

func (a *Agent) withRemedy(err error) error { return checkpoints.WithRemedy(a.checkpointPath(), err) }

// restoredSinceNotes returns a rollback's files if the model has notes waiting, which the rollback may have outdated.
func (s *Session) restoredSinceNotes(store *checkpoints.Store, outcome *checkpoints.Outcome) []string {
	if notes, err := store.Notes(s.id); err == nil && !slices.ContainsFunc(notes, func(n checkpoints.Note) bool { return n.Text != interruptedRestore }) {
		return nil
	}
	return restoredPaths(outcome)
}

func restoredPaths(outcome *checkpoints.Outcome) (paths []string) {
	for _, file := range outcome.Files {
		if file.Problem == "" {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// noteDiskState tells the model wherever its history and the disk now differ,
// after saying what the latest operation did to some paths.
func (s *Session) noteDiskState(ctx context.Context, store *checkpoints.Store, latest string, paths []string) error {
	turns, err := s.timeline(ctx)
	if err != nil {
		return err
	}
	// The turn that carried the news of a reject may have just left the conversation.
	rejected, err := store.Rejected(ctx, s.id)
	if err != nil {
		return err
	}
	var undone, unexplained []string
	for _, turn := range turns {
		if turn.InChat {
			undone = append(undone, turn.paths(true)...)
		} else {
			unexplained = append(unexplained, turn.paths(false)...)
		}
	}
	note := ""
	for _, fact := range []struct {
		text  string
		paths []string
	}{
		{latest, paths},
		{"The user rolled back changes that you made above, so they are undone in", undone},
		{"The user has rejected some of your changes to", rejected},
		{"Turns that are no longer in this conversation left changes in", unexplained},
	} {
		if len(fact.paths) > 0 {
			note += fmt.Sprintf("%s: %s. ", fact.text, s.listPaths(fact.paths))
		}
	}
	if note == "" {
		return nil
	}
	return store.AddNote(s.id, note+"Read a file again before you rely on it.")
}
