// Package sqlitedb opens SQLite files that several processes share, and runs
// transactions on them that wait for locks without ignoring a cancel.
package sqlitedb

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	sqlite3 "modernc.org/sqlite/lib"
)

const maxReaders = 4

var errNoWAL = errors.New("the file system cannot do WAL")

// DB is an open database file. It is safe for concurrent use.
type DB struct {
	sql             *sql.DB
	writer, readers *pool
}

// Open opens the file at path, creating it if need be. A new file is private
// and in WAL mode where the file system allows; an existing one keeps its mode.
// Foreign keys are enforced and every commit is synced. Further pragmas are
// written like "fullfsync(1)".
func Open(ctx context.Context, path string, pragmas ...string) (*DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	pragmas = append([]string{"foreign_keys(1)", "synchronous(FULL)", "checkpoint_fullfsync(1)"}, pragmas...)
	handle, err := sql.Open("sqlite", dataSource(path, pragmas))
	if err != nil {
		return nil, err
	}
	handle.SetMaxIdleConns(0) // the pools keep connections, along with their statements
	db := &DB{sql: handle, writer: newPool(handle, 1), readers: newPool(handle, maxReaders)}
	err = db.writer.use(ctx, func(c *conn) error { return setUpIfNew(ctx, c, path) })
	if errors.Is(err, errNoWAL) {
		err = leaveWAL(ctx, path)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func dataSource(path string, pragmas []string) string {
	// SQLite's own wait cannot be cancelled, so it is short and the pool retries.
	query := url.Values{"_pragma": append([]string{"busy_timeout(25)"}, pragmas...)}
	path = filepath.ToSlash(path)
	if !strings.HasPrefix(path, "/") {
		path = "/" + path // a drive letter
	}
	return (&url.URL{Scheme: "file", Path: path, RawQuery: query.Encode()}).String()
}

func setUpIfNew(ctx context.Context, c *conn, path string) error {
	var pages int
	if err := c.QueryRowContext(ctx, "PRAGMA page_count").Scan(&pages); err != nil || pages > 0 {
		return err
	}
	// By name, because closing a descriptor of ours would drop SQLite's locks.
	// Some file systems have no modes.
	_ = os.Chmod(path, 0o600)
	_, err := c.ExecContext(ctx, "PRAGMA journal_mode=WAL")
	if err == nil {
		_, err = c.ExecContext(ctx, "PRAGMA schema_version") // the first read maps the shared memory
	}
	if hasCode(err, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_PROTOCOL, sqlite3.SQLITE_CANTOPEN) {
		c.spoiled = true
		return errNoWAL
	}
	return err
}

// leaveWAL needs a connection that is exclusive from its first read, since only
// such a one can open a WAL file without shared memory.
func leaveWAL(ctx context.Context, path string) error {
	handle, err := sql.Open("sqlite", dataSource(path, nil))
	if err != nil {
		return err
	}
	_, err = handle.ExecContext(ctx, "PRAGMA locking_mode=EXCLUSIVE; PRAGMA journal_mode=DELETE")
	return errors.Join(err, handle.Close())
}

// Write runs fn in a BEGIN IMMEDIATE transaction and commits if it returns nil.
// It waits up to a minute for other writers, or until ctx ends. After a lock
// conflict fn is run again, so it must be safe to repeat.
func (db *DB) Write(ctx context.Context, fn func(*Tx) error) error {
	return db.writer.use(ctx, func(c *conn) error {
		// Once begun a write is seen through, so that its outcome is never in doubt.
		return c.transact(context.WithoutCancel(ctx), "BEGIN IMMEDIATE", fn)
	})
}

// Read runs fn on one consistent view of the database. Like Write's, fn may be run again.
func (db *DB) Read(ctx context.Context, fn func(*Tx) error) error {
	return db.readers.use(ctx, func(c *conn) error { return c.transact(ctx, "BEGIN", fn) })
}

// Close waits for running transactions and closes the file.
func (db *DB) Close() error {
	return errors.Join(db.readers.close(), db.writer.close(), db.sql.Close())
}
