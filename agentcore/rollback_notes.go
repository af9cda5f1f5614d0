package agentcore

import (
	"context"
	"fmt"

	"hermes-acp/checkpoints"
)

// restoredSinceNotes returns a rollback's files if the model has notes waiting, which the rollback may have outdated.
func (s *Session) restoredSinceNotes(store *checkpoints.Store, outcome *checkpoints.Outcome) []string {
	if notes, err := store.Notes(s.id); err == nil && len(notes) == 0 {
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
