package checkpoints

import (
	"context"
	"database/sql"

	"hermes-acp/internal/sqlitedb"
)

// queryAll runs one query in a transaction of its own, and returns what scan makes of each row.
func queryAll[T any](ctx context.Context, db *sqlitedb.DB, scan func(*sql.Rows, *T) error, query string, args ...any) (all []T, err error) {
	err = db.Read(ctx, func(tx *sqlitedb.Tx) (err error) {
		all, err = sqlitedb.Collect(tx, func(rows *sql.Rows) (row T, err error) {
			err = scan(rows, &row)
			return row, err
		}, query, args...)
		return err
	})
	return all, err
}

// queryRow runs one query in a transaction of its own, and scans its first row.
func queryRow(ctx context.Context, db *sqlitedb.DB, into []any, query string, args ...any) error {
	return db.Read(ctx, func(tx *sqlitedb.Tx) error { return tx.QueryRow(query, args...).Scan(into...) })
}
