package sqlitedb

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

func open(t *testing.T, path string) *DB {
	t.Helper()
	db, err := Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func exec(query string) func(*Tx) error {
	return func(tx *Tx) error {
		_, err := tx.Exec(query)
		return err
	}
}

func value(t *testing.T, db *DB, query string) (got string) {
	t.Helper()
	if err := db.Read(t.Context(), func(tx *Tx) error { return tx.QueryRow(query).Scan(&got) }); err != nil {
		t.Fatal(err)
	}
	return got
}

const counter = "CREATE TABLE IF NOT EXISTS counter AS SELECT 0 AS n"

func TestNewFileIsDurableWALUnderItsExactName(t *testing.T) {
	path := filepath.Join(t.TempDir(), "50% #1 &é.db")
	db := open(t, path)
	for pragma, want := range map[string]string{"journal_mode": "wal", "synchronous": "2", "foreign_keys": "1"} {
		if got := value(t, db, "PRAGMA "+pragma); got != want {
			t.Errorf("%s = %s, want %s", pragma, got, want)
		}
	}
	if _, err := os.Stat(path); err != nil {
		t.Error(err)
	}
}

func TestExistingFileKeepsItsJournalMode(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.db")
	err := open(t, path).writer.use(t.Context(), func(c *conn) error {
		_, err := c.ExecContext(t.Context(), "PRAGMA journal_mode=DELETE; "+counter)
		return err
	})
	if got := value(t, open(t, path), "PRAGMA journal_mode"); err != nil || got != "delete" {
		t.Errorf("journal mode %s, error %v", got, err)
	}
}

func TestFailedWriteIsRolledBack(t *testing.T) {
	db := open(t, filepath.Join(t.TempDir(), "a.db"))
	err := db.Write(t.Context(), exec(counter+"; SELECT nothing FROM nowhere"))
	if got := value(t, db, "SELECT count(*) FROM sqlite_master"); !IsMismatch(err) || got != "0" {
		t.Errorf("%s tables, error %v", got, err)
	}
}

func TestRacingWritersLoseNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.db")
	var writers sync.WaitGroup
	for range 6 {
		writers.Go(func() {
			db, err := Open(t.Context(), path)
			if err != nil {
				t.Error(err)
				return
			}
			for range 10 {
				err = errors.Join(err, db.Write(t.Context(), exec(counter+"; UPDATE counter SET n = n + 1")))
			}
			if err := errors.Join(err, db.Close()); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if got := value(t, open(t, path), "SELECT n FROM counter"); got != "60" {
		t.Errorf("counted %s writes, want 60", got)
	}
}

func TestWaitForALockEndsWithItsContext(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.db")
	holder, other := open(t, path), open(t, path)
	err := holder.Write(t.Context(), func(*Tx) error {
		for _, waiter := range []*DB{holder, other} {
			ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
			if err := waiter.Write(ctx, exec(counter)); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("got %v, want the context's error", err)
			}
			cancel()
		}
		return nil
	})
	if err := errors.Join(err, other.Write(t.Context(), exec(counter))); err != nil {
		t.Error(err)
	}
}

func TestNewFileFallsBackWhereSharedMemoryFails(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.db")
	if err := os.Symlink("missing/shm", path+"-shm"); err != nil {
		t.Fatal(err)
	}
	first, second := open(t, path), open(t, path)
	err := errors.Join(first.Write(t.Context(), exec(counter)), second.Write(t.Context(), exec(counter)))
	if got := value(t, first, "PRAGMA journal_mode"); err != nil || got != "delete" {
		t.Errorf("journal mode %s, error %v", got, err)
	}
}
