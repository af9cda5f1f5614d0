package agentcore

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"hermes-acp/agentcore/config"
	"hermes-acp/checkpoints"
)

var (
	historyMB     = config.Declare("checkpoints.max_total_size_mb", 500.0, "Most history to keep, in MB. 0 is no limit.")
	baselineMB    = config.Declare("checkpoints.max_baseline_size_mb", 2000.0, "Most to keep of the copies of idle projects that make commands fast, in MB.")
	retentionDays = config.Declare("checkpoints.retention_days", 30.0, "Days to keep a checkpoint. 0 is no limit.")
	maxSnapshots  = config.Declare("checkpoints.max_snapshots", 0, "Most checkpoints to keep for each project. 0 is no limit.")
	autoPrune     = config.Declare("checkpoints.auto_prune", true, "Enforce those limits in the background.")
)

func retention(cfg *config.Config) checkpoints.Retention {
	return checkpoints.Retention{
		HistoryBytes: int64(historyMB.Get(cfg) * (1 << 20)), BaselineBytes: int64(baselineMB.Get(cfg) * (1 << 20)),
		Age: time.Duration(min(retentionDays.Get(cfg), 36500) * float64(24*time.Hour)), Turns: maxSnapshots.Get(cfg),
	}
}

func init() {
	declareFeature(120, func(s *Session) part {
		var pruning atomic.Bool
		return part{afterTurn: func(t *turn) {
			if cfg := t.config(); t.checkpoint != nil && autoPrune.Get(cfg) && pruning.CompareAndSwap(false, true) {
				go func() {
					defer pruning.Store(false)
					s.agent.pruneIfDue(s.agent.ctx, retention(cfg))
				}()
			}
		}}
	})
}

func (a *Agent) pruneIfDue(ctx context.Context, keep checkpoints.Retention) {
	store, err := a.checkpoints.get(ctx)
	if err != nil || !store.PruneDue(keep) {
		return
	}
	defer store.MarkPruned()
	if _, err := store.Prune(ctx, keep); err != nil && ctx.Err() == nil {
		slog.Warn("old checkpoints could not be removed", "cause", err)
	}
}
