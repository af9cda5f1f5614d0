package state

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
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
	limit := cmp.Or(max(q.Limit, 0), defaultPageSize)
	err = db.read(ctx, func(tx txn) (err error) {
		page, err = tx.listAfter(last, q.Cwd, limit+1)
		return err
	})
	if err != nil {
		return nil, "", err
	}
	if slices.SortFunc(page, newestFirst); len(page) > limit {
		return page[:limit], cursorAfter(page[limit-1]), nil
	}
	return page, "", nil
}

// listAfter returns the count sessions that follow last, and any that tie with
// the oldest of them. It reads only those in full.
func (tx txn) listAfter(last Session, cwd string, count int) (found []Session, err error) {
	isInFolder := sameFolderAs(cwd)
	where, args := "TRUE", []any{}
	if cwd != "" {
		candidates, err := tx.rowsThatMayBeIn(isInFolder)
		if err != nil {
			return nil, err
		}
		where, args = "rowid IN (SELECT value FROM json_each(?))", append(args, candidates)
	}
	rows, err := tx.Query("SELECT id, "+lastActive+" FROM sessions WHERE "+where+" ORDER BY 2 DESC", args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var id string
		var active float64
		if err := rows.Scan(&id, &active); err != nil {
			return nil, err
		}
		if updated := fromSeconds(active); len(found) >= count && updated.Before(found[len(found)-1].Updated) {
			break
		} else if last.ID != "" && updated.After(last.Updated) {
			continue
		}
		c, err := tx.chain(id)
		if err != nil {
			return nil, err
		}
		s := c.session()
		if id == c.tip().ID && c.isListed() && s.Messages > 0 && (last.ID == "" || newestFirst(s, last) > 0) && (cwd == "" || isInFolder(s.Cwd)) {
			found = append(found, s)
		}
	}
	return found, rows.Err()
}

func (c chain) isListed() bool {
	first := c[0]
	return !first.delegate && first.Source != "tool" && (first.parent == "" || first.branch) && !c.tip().hidden
}

// rowsThatMayBeIn returns a JSON array of the rows that name a folder or may inherit one.
func (tx txn) rowsThatMayBeIn(isInFolder func(string) bool) (string, error) {
	rows, err := tx.Query("SELECT rowid, iif(parent_session_id IS NULL, concat(" + tx.sessions.or("cwd", "NULL") + ", char(1), model_config), '') FROM sessions")
	if err != nil {
		return "", err
	}
	defer rows.Close()
	// Most rows repeat another's settings, so each is decoded once.
	matching, verdicts := []int64{}, map[string]bool{"": true}
	for rows.Next() {
		var rowid int64
		var settings string
		if err := rows.Scan(&rowid, &settings); err != nil {
			return "", err
		}
		if _, known := verdicts[settings]; !known {
			cwd, modelConfig, _ := strings.Cut(settings, "\x01")
			r := record{Session: Session{Cwd: cwd}, modelConfig: json.RawMessage(modelConfig)}
			r.applyModelConfig()
			verdicts[settings] = isInFolder(r.Cwd)
		}
		if verdicts[settings] {
			matching = append(matching, rowid)
		}
	}
	if err := rows.Err(); err != nil {
		return "", err
	}
	return searchableJSON(matching)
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
