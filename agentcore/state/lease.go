package state

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"hermes-acp/internal/sqlitedb"
)

// LeaseTime is how long a turn's lease lasts unless it is taken again.
const LeaseTime = 5 * time.Minute

// HasLeases reports whether the file, when last used, had the table in which
// later releases of upstream say who is running a turn.
func (db *DB) HasLeases() bool { return db.shape.Load().leases }

func leaseHolder(turn string) string {
	return fmt.Sprintf("pid=%d:turn=%s:platform=acp", os.Getpid(), turn)
}

// TakeLease takes or renews a session's lease for a turn, unless a live process holds it.
func (db *DB) TakeLease(ctx context.Context, id, turn string) (taken bool, err error) {
	err = db.change(ctx, id, func(tx txn, c chain) error {
		now, holder := time.Now(), leaseHolder(turn)
		rivals, err := sqlitedb.Column[string](tx.Tx,
			"SELECT holder FROM session_turn_leases WHERE conversation_id = ? AND holder != ? AND expires_at > ?", c[0].ID, holder, seconds(now))
		if taken = err == nil && (len(rivals) == 0 || hasDied(rivals[0])); !taken {
			return err
		}
		_, err = tx.Exec("INSERT OR REPLACE INTO session_turn_leases (conversation_id, holder, acquired_at, expires_at) VALUES (?, ?, ?, ?)",
			c[0].ID, holder, seconds(now), seconds(now.Add(LeaseTime)))
		return err
	})
	return taken, err
}

// DropLease ends a turn's lease.
func (db *DB) DropLease(ctx context.Context, turn string) error {
	return db.write(ctx, func(tx txn) error {
		_, err := tx.Exec("DELETE FROM session_turn_leases WHERE holder = ?", leaseHolder(turn))
		return err
	})
}

func hasDied(holder string) bool {
	var pid int
	if _, err := fmt.Sscanf(holder, "pid=%d", &pid); err != nil || pid <= 0 {
		return false
	}
	process, err := os.FindProcess(pid) // On Windows this is the whole test.
	if err != nil {
		return !errors.Is(err, os.ErrPermission)
	}
	defer func() { _ = process.Release() }()
	return errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
