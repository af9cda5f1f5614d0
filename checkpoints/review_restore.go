package checkpoints

import (
	"context"

	"hermes-acp/internal/linediff"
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
	l.followTo(ctx, &old, write.after)
	if live == nil {
		l.track(old)
		return
	}
	l.followTo(ctx, live, write.before)
	l.followTo(ctx, live, write.after)
	// Other changes are pending here too, so the accepted text must lack both.
	liveBase, now, liveErr := live.texts(ctx, l.load)
	oldBase, _, oldErr := old.texts(ctx, l.load)
	live.base, live.since = old.base, min(live.since, old.since)
	if liveErr != nil || oldErr != nil || !now.isText || !liveBase.isText || !oldBase.isText || oldBase.Kind != File {
		return
	}
	lines, _ := linediff.Merge(now.lines, liveBase.linesFor(now), oldBase.linesFor(now))
	if merged, err := l.keep(ctx, now.withLines(lines)); err == nil {
		live.base = merged
	}
}
