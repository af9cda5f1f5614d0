package agentcore

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/google/uuid"

	"hermes-acp/agentcore/state"
)

const leasePoll = 250 * time.Millisecond

// lease waits until no other program is running a turn in the session, and
// keeps them out until release is called. It does nothing where state.db has no
// table for that, or cannot be written, which saving the turn will report.
func (h *history) lease(ctx context.Context) (release func(), err error) {
	nothing := func() {}
	if !h.stored.Load() {
		return nothing, nil
	}
	db, err := h.database(ctx)
	if err != nil || !db.HasLeases() {
		return nothing, ctx.Err()
	}
	name := uuid.NewString()
	if h.awaitLease(ctx, db, name) != nil {
		return nothing, ctx.Err()
	}
	held, stop := context.WithCancel(h.session.agent.ctx)
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for leasePause(held, state.LeaseTime/3) == nil {
			_, _ = db.TakeLease(held, h.session.id, name) // There is time for another try.
		}
	})
	release = func() {
		stop()
		renewing.Wait()
		h.journal.add(func(ctx context.Context, db *state.DB) error {
			if err := db.DropLease(ctx, name); err != nil {
				slog.Warn("a turn's lease is left to expire", "cause", err)
			}
			return nil
		})
	}
	if err := h.refresh(ctx); err != nil {
		release()
		return nothing, err
	}
	return release, nil
}

func (h *history) awaitLease(ctx context.Context, db *state.DB, name string) error {
	for tries := 0; ; tries++ {
		if taken, err := db.TakeLease(ctx, h.session.id, name); taken || err != nil {
			return err
		}
		if tries == 0 {
			h.session.inform("Another Hermes is running a turn in this session. Yours starts when it ends.")
		}
		if err := leasePause(ctx, leasePoll); err != nil {
			return err
		}
	}
}

func leasePause(ctx context.Context, wait time.Duration) error {
	select {
	case <-time.After(wait):
	case <-ctx.Done():
	}
	return ctx.Err()
}
