package agentcore

import (
	"context"

	"hermes-acp/agentcore/approval"
	"hermes-acp/agentcore/event"
	"hermes-acp/checkpoints"
	"hermes-acp/internal/textfile"
)

// maxDiffBytes bounds the text of one card's diffs.
const maxDiffBytes = 2 << 20

// showDiffs puts changes on a card of their own, where editors draw real diffs.
func (s *Session) showDiffs(title string, diffs []event.Diff) {
	if len(diffs) == 0 {
		return
	}
	shown := s.newCard("", nil).state
	shown.Kind, shown.Status, shown.Card = event.KindRead, event.Completed, event.Card{Title: title, Diffs: diffs}
	s.show(shown)
}

func (s *Session) outcomeDiffs(outcome *checkpoints.Outcome) (diffs []event.Diff) {
	budget := maxDiffBytes
	for _, file := range outcome.Files {
		if file.Problem != "" && !file.Conflict || len(diffs) == maxListedPaths {
			continue
		}
		if diff, ok := s.textDiff(file.Path, file.Now, file.Result); ok && len(diff.Old)+len(diff.New) <= budget {
			budget -= len(diff.Old) + len(diff.New)
			diffs = append(diffs, diff)
		}
	}
	return diffs
}

// TurnDiff returns what one turn did to a file, or says why that is withheld.
func (s *Session) TurnDiff(ctx context.Context, turnID, path string) (diff event.Diff, withheld string, err error) {
	store, err := s.agent.checkpoints.get(ctx)
	if err != nil {
		return diff, "", err
	}
	path = resolveParent(s.workspace.Abs(path))
	before, after, err := store.Versions(ctx, turnID, path)
	if err != nil {
		return diff, "", err
	}
	old, oldOK := contentText(before)
	updated, newOK := contentText(after)
	diff = event.Diff{Path: s.editorPath(path), Created: before.Kind == checkpoints.Absent, Deleted: after.Kind == checkpoints.Absent}
	switch {
	case approval.Unreadable(s.agent.home, path):
		return diff, "it may hold secrets", nil
	case !oldOK || !newOK:
		return diff, "it is not text, or is over the size limit", nil
	}
	diff.Old, diff.New = old, updated
	return diff, "", nil
}

// textDiff returns a change as text, unless it is no text or must stay secret.
func (s *Session) textDiff(path string, before, after checkpoints.Content) (event.Diff, bool) {
	old, oldOK := contentText(before)
	updated, newOK := contentText(after)
	if !oldOK || !newOK || old == updated || approval.Unreadable(s.agent.home, path) {
		return event.Diff{}, false
	}
	return event.Diff{
		Path: s.editorPath(path), Old: old, New: updated,
		Created: before.Kind == checkpoints.Absent, Deleted: after.Kind == checkpoints.Absent,
	}, true
}

func contentText(content checkpoints.Content) (string, bool) {
	if content.Kind != checkpoints.File {
		return "", content.Kind == checkpoints.Absent
	}
	text, _, err := textfile.Decode(content.Data)
	return text, err == nil
}
