package state

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"hermes-acp/agentcore/llm"
	"hermes-acp/internal/sqlitedb"
)

const (
	wordIndex, trigramIndex = "messages_fts", "messages_fts_trigram"

	defaultHits = 20
	// rankedMatches is how many of the newest matches decide the order, so that
	// a common word costs no more than a rare one.
	rankedMatches = 200
)

// The values of SearchQuery.Sort other than the default, which is by relevance.
const (
	Newest = "newest"
	Oldest = "oldest"
)

// SearchQuery says what to look for. Only Text is required.
type SearchQuery struct {
	// Text is words that must all be in one message or title. It may use "phrases", prefix*, OR and NOT.
	Text string
	// Cwd keeps only sessions in this folder, and Except leaves one out.
	Cwd, Except string
	// Roles are by default the user and the assistant.
	Roles []llm.Role
	Sort  string
	Limit int
}

// Hit is a session that matches.
type Hit struct {
	Session
	// MessageID is 0 if only the title matches. It holds until upstream next loads the session.
	MessageID int64
	Role      llm.Role
	// Snippet has the match between >>> and <<<.
	Snippet string

	score int
}

// Search finds sessions by title and by what was said, compacted messages
// included and undone ones not. Titles come first, then the sessions with the
// most matches; scheduled runs come last.
func (db *DB) Search(ctx context.Context, q SearchQuery) (hits []Hit, err error) {
	e, err := parseQuery(q.Text)
	if err != nil || len(e) == 0 {
		return nil, err
	}
	q.Limit = cmp.Or(max(q.Limit, 0), defaultHits)
	if len(q.Roles) == 0 {
		q.Roles = []llm.Role{llm.User, llm.Assistant}
	}
	err = db.read(ctx, func(tx txn) (err error) {
		s := &search{tx: tx, query: q, terms: e, isInFolder: sameFolderAs(q.Cwd), known: map[string]*Hit{}}
		hits, err = s.run()
		return err
	})
	return hits, err
}

type search struct {
	tx         txn
	query      SearchQuery
	terms      expression
	isInFolder func(string) bool
	hits       []*Hit
	// known has the hit of each session met so far, nil for one that is left out.
	known map[string]*Hit
}

func (s *search) run() ([]Hit, error) {
	for _, index := range s.indexes() {
		if err := s.matchMessages(index); err != nil {
			return nil, err
		}
		if len(s.hits) > 0 {
			break
		}
	}
	if err := s.matchTitles(); err != nil {
		return nil, err
	}
	slices.SortStableFunc(s.hits, s.compare)
	hits := make([]Hit, min(len(s.hits), s.query.Limit))
	for i := range hits {
		if hits[i] = *s.hits[i]; hits[i].MessageID == 0 {
			continue
		}
		var content, calls string
		err := s.tx.QueryRow("SELECT content, tool_calls FROM messages WHERE id = ?", hits[i].MessageID).Scan(nullableText{&content}, nullableText{&calls})
		if err != nil {
			return nil, err
		}
		text, _ := decodeContent(content)
		hits[i].Snippet = s.terms.snippet(text + " " + calls)
	}
	return hits, nil
}

// indexes returns those to try until one has a match: whole words, then parts
// of words. The empty name stands for reading the messages themselves.
func (s *search) indexes() (order []string) {
	if s.tx.search.has(wordIndex) && !s.terms.any(term.isUnspaced) {
		order = append(order, wordIndex)
	}
	// Only the inline layout has trigrams of tool results.
	coversRoles := s.tx.reindexesOnUpdate() || !slices.Contains(s.query.Roles, llm.Tool)
	if s.tx.search.has(trigramIndex) && coversRoles && !s.terms.any(term.isShort) {
		order = append(order, trigramIndex)
	}
	if len(order) == 0 {
		return []string{""}
	}
	return order
}

func (s *search) matchMessages(index string) error {
	from, key, enough := "messages m", "m.id", 0
	condition, args := s.terms.like("m.content")
	if index != "" {
		from, key = index+" CROSS JOIN messages m ON m.id = "+index+".rowid", index+".rowid"
		condition, args = index+" MATCH ?", []any{s.terms.match()}
		enough = rankedMatches
	} else if among, err := s.trigramsAround(); err != nil {
		return err
	} else if among != "" {
		condition = "m.id IN (SELECT rowid FROM " + trigramIndex + " WHERE " + trigramIndex + " MATCH ?) AND " + condition
		args = append([]any{among}, args...)
	}
	if s.query.Sort != Oldest {
		key += " DESC"
	}
	rows, err := s.tx.Query("SELECT m.id, m.session_id, m.role FROM "+from+" WHERE "+condition+" AND "+s.tx.isKept()+" ORDER BY "+key, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for matches := 0; (matches < enough || len(s.hits) < s.query.Limit) && rows.Next(); matches++ {
		var match Hit
		if err := rows.Scan(&match.MessageID, &match.ID, &match.Role); err != nil {
			return err
		}
		if !slices.Contains(s.query.Roles, match.Role) {
			continue
		}
		if err := s.count(match, 1); err != nil {
			return err
		}
	}
	return rows.Err()
}

// trigramsAround returns an FTS5 query that finds every message with a match
// for short terms, and maybe more, or else nothing. It needs the inline layout,
// where spaces follow the text, so that every character starts a trigram.
func (s *search) trigramsAround() (string, error) {
	const most = 100 // A term with more is common, and reading soon finds enough.
	if !s.tx.reindexesOnUpdate() {
		return "", nil
	}
	if _, err := s.tx.Exec("CREATE VIRTUAL TABLE IF NOT EXISTS temp.trigrams USING fts5vocab(main, " + trigramIndex + ", row)"); err != nil {
		return "", err
	}
	var phrases []string
	for _, terms := range s.terms {
		first := strings.ToLower(terms[0].text)
		found, err := sqlitedb.Column[string](s.tx.Tx, "SELECT term FROM temp.trigrams WHERE term >= ?1 AND term <= ?1 || char(1114111) LIMIT ?2", first, most)
		if err != nil || len(found) == most {
			return "", err
		}
		for _, text := range append(found, first) {
			phrases = append(phrases, `"`+strings.ReplaceAll(text, `"`, `""`)+`"`)
		}
	}
	return strings.Join(phrases, " OR "), nil
}

func (s *search) matchTitles() error {
	condition, args := s.terms.like("title")
	ids, err := sqlitedb.Column[string](s.tx.Tx, `SELECT id FROM sessions WHERE rowid IN
		(SELECT rowid FROM sessions WHERE title IS NOT NULL AND `+condition+`) ORDER BY started_at DESC`, args...)
	if s.query.Sort == Oldest {
		slices.Reverse(ids)
	}
	limit := len(s.hits) + s.query.Limit
	for i := 0; err == nil && i < len(ids) && len(s.hits) < limit; i++ {
		err = s.count(Hit{Session: Session{ID: ids[i]}}, rankedMatches)
	}
	return err
}

// count adds a match to its session's hit, which the first match makes.
func (s *search) count(match Hit, score int) error {
	id := match.ID
	if _, met := s.known[id]; !met {
		c, err := s.tx.chain(id)
		if err != nil {
			return err
		}
		var hit *Hit
		if match.Session = c.session(); s.admits(c, match.Session) {
			hit = &match
			s.hits = append(s.hits, hit)
		}
		s.known[id] = hit
		for _, r := range c {
			s.known[r.ID] = hit
		}
	}
	if hit := s.known[id]; hit != nil {
		hit.score += score
	}
	return nil
}

func (s *search) admits(c chain, session Session) bool {
	return !c[0].delegate && session.Source != "tool" && !c.has(s.query.Except) && (s.query.Cwd == "" || s.isInFolder(session.Cwd))
}

func (s *search) compare(a, b *Hit) int {
	switch {
	case s.query.Sort == Newest:
		return newestFirst(a.Session, b.Session)
	case s.query.Sort == Oldest:
		return newestFirst(b.Session, a.Session)
	case a.Source == b.Source || a.Source != "cron" && b.Source != "cron":
		return cmp.Compare(b.score, a.score)
	case a.Source == "cron":
		return 1
	}
	return -1
}
