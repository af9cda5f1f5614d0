package sqlitedb

import (
	"errors"
	"slices"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// IsBusy reports whether another connection held a lock for too long.
func IsBusy(err error) bool { return hasCode(err, sqlite3.SQLITE_BUSY) }

// IsDamaged reports whether the file is corrupt or no database at all.
func IsDamaged(err error) bool { return hasCode(err, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) }

// IsDenied reports whether the file cannot be opened or written.
func IsDenied(err error) bool {
	return hasCode(err, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM)
}

// IsDiskFailure reports whether the disk is full or failed.
func IsDiskFailure(err error) bool { return hasCode(err, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR) }

// IsMismatch reports whether a statement did not fit the schema or its constraints.
func IsMismatch(err error) bool { return hasCode(err, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT) }

func hasCode(err error, primary ...int) bool {
	cause, ok := errors.AsType[*sqlite.Error](err)
	return ok && slices.Contains(primary, cause.Code()&0xff)
}
