package state

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"hermes-acp/internal/fspath"
)

const defaultPageSize = 50

// ErrBadCursor means that a Query's Cursor did not come from List.
var ErrBadCursor = errors.New("invalid cursor: list again from the first page")

// Query chooses a page of sessions. Every field is optional.
type Query struct {
	// Cwd keeps only sessions in this folder. Cursor is the previous page's next.
	Cwd, Cursor string
	Limit       int
}

// List returns the sessions that a person started, the most recently active
// first. Next is empty on the last page.
func (db *DB) List(ctx context.Context, q Query) (page []Session, next string, err error) {
	last, err := parseCursor(q.Cursor)
	if err != nil {
		return nil, "", err
	}
	err = db.read(ctx, func(tx txn) (err error) {
		page, err = tx.listable()
		return err
	})
	if err != nil {
		return nil, "", err
	}
	isInFolder := sameFolderAs(q.Cwd)
	page = slices.DeleteFunc(page, func(s Session) bool {
		return q.Cursor != "" && newestFirst(s, last) <= 0 || q.Cwd != "" && !isInFolder(s.Cwd)
	})
	slices.SortFunc(page, newestFirst)
	if limit := cmp.Or(max(q.Limit, 0), defaultPageSize); len(page) > limit {
		return page[:limit], cursorAfter(page[limit-1]), nil
	}
	return page, "", nil
}

func (tx txn) listable() ([]Session, error) {
	all, err := tx.records("source NOT IN ('subagent', 'tool')")
	if err != nil {
		return nil, err
	}
	children := map[string][]*record{}
	for _, r := range all {
		children[r.parent] = append(children[r.parent], r)
	}
	var sessions []Session
	for _, r := range all {
		if r.delegate || r.parent != "" && !r.branch {
			continue
		}
		c, err := chain{r}.extended(func(id string) ([]*record, error) { return slices.Clone(children[id]), nil })
		if err != nil {
			return nil, err
		}
		if s := c.session(); s.Messages > 0 && !c.tip().hidden {
			sessions = append(sessions, s)
		}
	}
	return sessions, nil
}

// sameFolderAs compares folders with links resolved, looking each one up once.
func sameFolderAs(dir string) func(string) bool {
	want, known := fspath.Resolve(dir), map[string]bool{"": false}
	return func(other string) bool {
		if _, ok := known[other]; !ok {
			known[other] = fspath.Resolve(other) == want
		}
		return known[other]
	}
}

func newestFirst(a, b Session) int {
	return cmp.Or(b.Updated.Compare(a.Updated), cmp.Compare(b.ID, a.ID))
}

// cursorAfter names a place in the order, so a page does not shift when sessions come and go.
func cursorAfter(s Session) string {
	return base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, "%d %s", s.Updated.UnixMicro(), s.ID))
}

func parseCursor(cursor string) (Session, error) {
	if cursor == "" {
		return Session{}, nil
	}
	data, badEncoding := base64.RawURLEncoding.DecodeString(cursor)
	stamp, id, _ := strings.Cut(string(data), " ")
	micros, badTime := strconv.ParseInt(stamp, 10, 64)
	if badEncoding != nil || badTime != nil || id == "" {
		return Session{}, ErrBadCursor
	}
	return Session{ID: id, Updated: time.UnixMicro(micros)}, nil
}
