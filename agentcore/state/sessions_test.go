package state

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestListPagesAndHidesWhatNobodyStarted(t *testing.T) {
	f := newFixture(t)
	for _, id := range strings.Fields("a b c branch child archived") {
		f.create(Session{ID: id, Cwd: f.dir}, "u0")
	}
	f.create(Session{ID: "empty"}, "")
	f.create(Session{ID: "run", Source: "subagent"}, "u0")
	f.continueAs("b", Session{ID: "b2", Title: "Later"}, "S")
	f.sql(`UPDATE messages SET timestamp = iif(session_id = 'b2', 2, 1);
		UPDATE sessions SET parent_session_id = 'a' WHERE id IN ('branch', 'child');
		UPDATE sessions SET model_config = '{"_branched_from": "a"}', cwd = NULL WHERE id = 'branch';
		UPDATE sessions SET model_config = '' WHERE id = 'c';
		UPDATE sessions SET archived = 1 WHERE id = 'archived'`)
	first, next := f.list(Query{Limit: 2})
	f.create(Session{ID: "new"}, "u0")
	if second, end := f.list(Query{Limit: 2, Cursor: next}); first != "b c" || second != "branch a" || end != "" {
		t.Errorf("pages %q and %q, then %q", first, second, end)
	}
	if got, _ := f.list(Query{Cwd: f.dir + "/"}); got != "b c a" {
		t.Errorf("in the folder: %q", got)
	}
	if s := must(f.Get(t.Context(), "b")); s.Title != "Later" || s.Messages != 2 || s.Cwd != f.dir {
		t.Errorf("the chain is %+v", s)
	}
	if _, _, err := f.List(t.Context(), Query{Cursor: "nonsense"}); !errors.Is(err, ErrBadCursor) {
		t.Errorf("got %v", err)
	}
}

func TestTitles(t *testing.T) {
	f, long := newFixture(t), strings.Repeat("é", 120)
	for i, c := range [][2]string{
		{" Fix\n\u202ethe\x00  bug%", "Fix the bug%"},
		{"Fix the bug%", "Fix the bug% #2"},
		{"Fix the bug%", "Fix the bug% #3"},
		{long, long[:2*99] + "…"},
		{long, long[:2*90] + "… #2"},
		{"\u200b", ""},
		{"", ""},
	} {
		id := fmt.Sprint(i, "-id")
		f.create(Session{ID: id, Title: c[0]}, "u0")
		if got := must(f.Get(t.Context(), id)).Title; got != c[1] {
			t.Errorf("%q became %q, want %q", c[0], got, c[1])
		}
	}
	for title, want := range map[string]error{"Fix the bug%": ErrTitleTaken, long: ErrTitleTooLong, "Fix the bug% #2": nil} {
		if _, err := f.SetTitle(t.Context(), "1-id", title); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", title, err, want)
		}
	}
	for _, title := range []string{"First", "Second"} {
		if got := must(f.SetAutoTitle(t.Context(), "6-id", "", title)); got != "First" {
			t.Errorf("the automatic title is %q", got)
		}
	}
	for name, want := range map[string]string{"Fix the bug%": "2-id", "Fix the bug% #2": "1-id", "0-id": "0-id", "4-": "4-id", "Fix": "", "": ""} {
		if s, err := f.Find(t.Context(), name); s.ID != want || errors.Is(err, ErrNotFound) != (want == "") {
			t.Errorf("%q: found %q, error %v", name, s.ID, err)
		}
	}
}

func TestSetModelMergesAndStoresNoSecret(t *testing.T) {
	f := newFixture(t)
	f.create(Session{ID: "s", Cwd: "/a", Roots: []string{"/b"}, Model: "m", Provider: "p", BaseURL: "http://p"}, "u0")
	f.sql(`UPDATE sessions SET model_config = json_set(model_config, '$.theirs', 1)`)
	must(0, f.SetModel(t.Context(), Session{ID: "s", Provider: "q", BaseURL: "http://user:secret@q"}))
	f.expectQuery("SELECT concat_ws(' ', model, cwd, billing_provider, billing_base_url, model_config) FROM sessions",
		`m /a q {"additional_directories":["/b"],"cwd":"/a","provider":"q","theirs":1}`)
}

func TestDeleteTakesTheChainAndSubagentsButNotBranches(t *testing.T) {
	f := newFixture(t)
	for _, id := range strings.Fields("s run branch") {
		f.create(Session{ID: id}, "u0")
	}
	f.continueAs("s", Session{ID: "s2"}, "S")
	f.sql(`UPDATE sessions SET parent_session_id = 's2', model_config = '{"_delegate_from": "s2"}' WHERE id = 'run';
		UPDATE sessions SET parent_session_id = 's', model_config = '{"_branched_from": "s"}' WHERE id = 'branch'`)
	must(0, f.Delete(t.Context(), "s2"))
	f.expectQuery("SELECT id FROM sessions UNION ALL SELECT session_id FROM messages", "branch,branch")
	if _, err := f.Append(t.Context(), "s", Stale, nil, talk("u1")...); !errors.Is(err, ErrNotFound) {
		t.Errorf("got %v", err)
	}
}
