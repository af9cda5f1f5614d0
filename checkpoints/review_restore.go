package checkpoints

import (
	"context"

	"hermes-acp/internal/sqlitedb"
)

// updateReview makes the review state follow a finished restore. It sets the
// old entries aside, so that reversing the restore makes them pending again.
func (r *restoration) updateReview(ctx context.Context) error {
	parked, err := r.store.entries(ctx, `parked_by = ?1 AND ?1 <> 0`, r.reverses)
	if err != nil {
		return err
	}
	parkedAt := map[string]entry{}
	for _, e := range parked {
		parkedAt[e.path] = e
	}
	return r.store.inLedger(ctx, func(l *ledger) error {
		for _, a := range r.sorted() {
			if !a.settled() {
				continue
			}
			e, err := l.find(ctx, a.Path, r.repos.of(a.Path).branch)
			if old, ok := parkedAt[a.Path]; err == nil && ok {
				r.unpark(ctx, l, e, old, a.write)
			} else if err == nil && e != nil {
				err = r.park(ctx, l, e, a.write)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (r *restoration) park(ctx context.Context, l *ledger, e *entry, write step) error {
	if old := *e; r.kind != redoKind {
		l.writes = append(l.writes, func(tx *sqlitedb.Tx) error { return old.store(tx, r.id) })
	}
	var unreviewed bool
	err := queryRow(ctx, r.store.db, []any{&unreviewed}, `SELECT EXISTS (SELECT 1 FROM steps
		WHERE path = ? AND id >= ? AND turn IS NOT NULL AND undone_by IS NULL AND NOT approved)`, e.path, e.since)
	if err != nil {
		return err
	}
	if r.kind == rollbackKind && !unreviewed {
		e.base = e.seen
		return nil
	}
	l.followTo(ctx, e, write.before)
	l.followTo(ctx, e, write.after)
	return nil
}

func (r *restoration) unpark(ctx context.Context, l *ledger, live *entry, old entry, write step) {
	if live == nil {
		l.followTo(ctx, l.track(old), write.after)
		return
	}
	// Other changes are pending here too, so what came back joins them.
	if l.followTo(ctx, live, write.before); live.settled() {
		live.base = write.before
	}
	live.seen, live.since = write.after, min(live.since, old.since)
}
