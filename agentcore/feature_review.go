package agentcore

import (
	"context"
	"log/slog"

	"hermes-acp/agentcore/tools"
)

func init() {
	// Ahead of the scans, so that its announcement follows their record.
	declareFeature(5, func(*Session) part {
		return part{beforeTurn: alteredEdits, aroundCall: announceChanges}
	})
}

// alteredEdits tells the model where the user has typed inside its pending changes.
func alteredEdits(ctx context.Context, t *turn) []string {
	if t.position == 0 {
		return nil
	}
	review, err := t.Review(ctx)
	if err != nil {
		return nil // The first write will report it.
	}
	paths, err := review.pending(ctx).Altered(ctx)
	if err != nil {
		slog.Warn("pending changes were not checked for hand edits", "cause", err)
	}
	if len(paths) == 0 {
		return nil
	}
	return []string{alteredNote + " " + t.listPaths(paths)}
}

// announceChanges has editors look again after a call that may have written,
// and tells the model what the user has rejected while the turn ran.
func announceChanges(ctx context.Context, c *call) (func(*tools.Result), error) {
	if c.readsOnly() {
		return nil, nil
	}
	return func(*tools.Result) {
		if store, err := c.turn.agent.checkpoints.get(c.turn.agent.ctx); err == nil && c.turn.checkpoint != nil {
			store.Announce()
			notes, delivered := c.turn.storedNotes(ctx)
			c.notes = append(c.notes, notes...)
			delivered()
			c.turn.history.save(ctx)
		}
	}, nil
}
