package state

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"hermes-acp/agentcore/config"
	"hermes-acp/internal/sqlitedb"
)

// Path returns where a home's history is.
func Path(home config.Home) string { return filepath.Join(home.Dir, "state.db") }

// Check verifies the file's structure, and returns its journal mode.
func (db *DB) Check(ctx context.Context) (journal string, err error) {
	var verdict string
	err = db.read(ctx, func(tx txn) error {
		return errors.Join(tx.QueryRow("PRAGMA quick_check(1)").Scan(&verdict), tx.QueryRow("PRAGMA journal_mode").Scan(&journal))
	})
	if err == nil && verdict != "ok" {
		err = fmt.Errorf("%s is damaged: %s. Repair it with Hermes Agent's `hermes doctor`", db.path, verdict)
	}
	return journal, err
}

// SetJournalMode converts a state.db that no process has open, this one included.
func SetJournalMode(ctx context.Context, home config.Home, mode string) error {
	if mode != "wal" && mode != "delete" {
		return errors.New("the journal mode must be wal or delete")
	}
	path := Path(home)
	if _, err := os.Stat(path); err != nil {
		return fmt.Errorf("there is no history to convert: %w. For a new one, set database.journal_mode", err)
	}
	handle, err := sql.Open("sqlite", path)
	if err != nil {
		return err
	}
	// SQLite leaves WAL only under an exclusive lock, which any other connection prevents.
	var got string
	err = errors.Join(handle.QueryRowContext(ctx, "PRAGMA journal_mode="+mode).Scan(&got), handle.Close())
	if sqlitedb.IsBusy(err) {
		return fmt.Errorf("%s is in use by %s. Stop every Hermes program and try again", path, Holders(home))
	}
	if err == nil && got != mode {
		err = fmt.Errorf("%s stays in %s mode, as its file system allows no other", path, got)
	}
	return err
}

// Holders names the other processes that have state.db open, as far as /proc shows them.
func Holders(home config.Home) string {
	file, _ := os.Stat(Path(home))
	descriptors, _ := filepath.Glob("/proc/[0-9]*/fd/*")
	var names []string
	last := fmt.Sprint("/proc/", os.Getpid())
	self := last
	for _, descriptor := range descriptors {
		process := filepath.Dir(filepath.Dir(descriptor))
		if target, _ := os.Readlink(descriptor); filepath.Base(target) != "state.db" || process == last || process == self {
			continue
		}
		if info, err := os.Stat(descriptor); err == nil && os.SameFile(info, file) {
			name, _ := os.ReadFile(process + "/comm")
			names, last = append(names, fmt.Sprintf("%s (process %s)", strings.TrimSpace(string(name)), filepath.Base(process))), process
		}
	}
	if len(names) == 0 {
		return "no process that can be seen from here (cannot prove the database is quiet)"
	}
	return strings.Join(names, ", ")
}
