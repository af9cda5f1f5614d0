package sqlitedb

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
)

// CreateWithoutWAL makes a private file with a rollback journal, which Open
// then keeps. An existing file is left alone, and isWAL gives its mode.
func CreateWithoutWAL(ctx context.Context, path string) (isWAL bool, err error) {
	if path, err = filepath.Abs(path); err != nil {
		return false, err
	}
	handle, err := sql.Open("sqlite", dataSource(path, nil))
	if err != nil {
		return false, err
	}
	connections := newPool(handle, 1)
	err = connections.use(ctx, func(c *conn) error {
		var pages int
		err := c.QueryRowContext(ctx, "SELECT page_count, journal_mode = 'wal' FROM pragma_page_count, pragma_journal_mode").Scan(&pages, &isWAL)
		if err == nil && pages == 0 {
			_ = os.Chmod(path, 0o600)                            // Some file systems have no modes.
			_, err = c.ExecContext(ctx, "PRAGMA user_version=0") // This writes the first page.
		}
		return err
	})
	return isWAL, errors.Join(err, connections.close(), handle.Close())
}
