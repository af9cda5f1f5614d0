package sqlitedb

import (
	"context"
	"database/sql"
	"errors"
)

// maxStatements bounds a connection's cache when SQL is built on the fly.
const maxStatements = 256

type conn struct {
	*sql.Conn
	statements map[string]*sql.Stmt
	spoiled    bool
}

func (c *conn) transact(ctx context.Context, begin string, fn func(*Tx) error) (err error) {
	tx, control := &Tx{ctx, c}, &Tx{context.WithoutCancel(ctx), c}
	if _, err := control.Exec(begin); err != nil {
		return err
	}
	committed := false
	defer func() {
		if !committed {
			_, failure := control.Exec("ROLLBACK")
			c.spoiled = failure != nil
		}
	}()
	if err := fn(tx); err != nil {
		return err
	}
	_, err = control.Exec("COMMIT")
	committed = err == nil
	return err
}

func (c *conn) close() (err error) {
	for _, statement := range c.statements {
		err = errors.Join(err, statement.Close())
	}
	return errors.Join(err, c.Close())
}

// Tx is a running transaction. Each distinct statement is compiled once per
// connection, so close a query's rows before running the same text again.
type Tx struct {
	ctx  context.Context
	conn *conn
}

// prepared returns nil if the query has to be run directly, which also reports what is wrong with it.
func (tx *Tx) prepared(query string) *sql.Stmt {
	statement := tx.conn.statements[query]
	if statement == nil && len(tx.conn.statements) < maxStatements {
		if statement, _ = tx.conn.PrepareContext(tx.ctx, query); statement != nil {
			tx.conn.statements[query] = statement
		}
	}
	return statement
}

// Exec runs one statement or a script.
func (tx *Tx) Exec(query string, args ...any) (sql.Result, error) {
	if statement := tx.prepared(query); statement != nil {
		return statement.ExecContext(tx.ctx, args...)
	}
	return tx.conn.ExecContext(tx.ctx, query, args...)
}

// QueryRow runs a query for its first row.
func (tx *Tx) QueryRow(query string, args ...any) *sql.Row {
	if statement := tx.prepared(query); statement != nil {
		return statement.QueryRowContext(tx.ctx, args...)
	}
	return tx.conn.QueryRowContext(tx.ctx, query, args...)
}

// Query runs a query. The caller closes the rows.
func (tx *Tx) Query(query string, args ...any) (*sql.Rows, error) {
	if statement := tx.prepared(query); statement != nil {
		return statement.QueryContext(tx.ctx, args...)
	}
	return tx.conn.QueryContext(tx.ctx, query, args...)
}

// Collect runs a query and returns what scan makes of each row.
func Collect[T any](tx *Tx, scan func(*sql.Rows) (T, error), query string, args ...any) ([]T, error) {
	rows, err := tx.Query(query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		one, err := scan(rows)
		if err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, rows.Err()
}

// Column runs a query of one column and returns its values.
func Column[T any](tx *Tx, query string, args ...any) ([]T, error) {
	return Collect(tx, func(rows *sql.Rows) (value T, err error) {
		err = rows.Scan(&value)
		return value, err
	}, query, args...)
}
