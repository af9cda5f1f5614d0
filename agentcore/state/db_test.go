package state

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
)

func TestRacingFirstStartsShareOneFile(t *testing.T) {
	dir := t.TempDir()
	var starts sync.WaitGroup
	for i := range 8 {
		starts.Go(func() {
			db, err := Open(t.Context(), configIn(dir))
			if err == nil {
				_, err = db.Create(t.Context(), Session{ID: fmt.Sprint(i), Title: "Same"}, talk("u0")...)
				err = errors.Join(err, db.Close())
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	starts.Wait()
	f := openFixture(t, dir)
	f.expectQuery("SELECT version FROM schema_version", "16")
	f.expectQuery("SELECT count(*) FROM sqlite_master WHERE type = 'trigger'", "6")
	f.expectQuery("SELECT count(DISTINCT title) FROM sessions", "8")
}

func TestUnusableFileIsExplainedAndUntouched(t *testing.T) {
	overwrite := func(from int) func(fixture) {
		return func(f fixture) {
			must(0, f.Close())
			data := must(os.ReadFile(f.path))
			copy(data[from:], bytes.Repeat([]byte("junk"), len(data)))
			must(0, os.WriteFile(f.path, data, 0o600))
		}
	}
	for _, c := range []struct {
		spoil func(fixture)
		want  string
	}{
		{overwrite(0), "is damaged"},
		{overwrite(4096), "is damaged"},
		{func(f fixture) { f.sql("ALTER TABLE messages DROP reasoning") }, "messages.reasoning is missing"},
		{func(f fixture) { f.sql("ALTER TABLE messages ADD owner TEXT NOT NULL") }, "messages.owner needs a value"},
	} {
		f := newFixture(t)
		c.spoil(f)
		must(0, f.Close())
		before := must(os.ReadFile(f.path))
		db, err := Open(t.Context(), configIn(f.dir))
		if err == nil {
			_, err = db.Create(t.Context(), Session{ID: "s"}, talk("u0")...)
			must(0, db.Close())
		}
		if got := fmt.Sprint(err); !strings.Contains(got, c.want) || !strings.Contains(got, f.path) {
			t.Errorf("got %s, want %q", got, c.want)
		}
		if !bytes.Equal(before, must(os.ReadFile(f.path))) {
			t.Errorf("%s: the file changed", c.want)
		}
	}
}

func TestUpgradeWhileOpenIsNoticed(t *testing.T) {
	f := newFixture(t)
	f.sql("ALTER TABLE messages DROP active")
	f.create(Session{ID: "s"}, "u0 u1")
	if _, err := f.Rewind(t.Context(), "s", 1); !strings.Contains(fmt.Sprint(err), "Update Hermes Agent") {
		t.Errorf("got %v", err)
	}
	f.sql("ALTER TABLE messages ADD active INTEGER")
	f.rewind(1, "u1")
	f.expect("u0", "u0")
}

func TestIndexWithAnUnknownTokenizerIsMarkedStale(t *testing.T) {
	f := newFixture(t)
	f.sql(`CREATE VIRTUAL TABLE messages_fts_cjk USING fts5(content, tokenize='ascii');
		CREATE TRIGGER messages_fts_cjk_insert AFTER INSERT ON messages BEGIN INSERT INTO messages_fts_cjk VALUES (new.content); END;
		PRAGMA writable_schema = ON;
		UPDATE sqlite_master SET sql = replace(sql, 'ascii', 'cjk_unicode61')`)
	must(0, f.Close())
	f = openFixture(t, f.dir)
	f.create(Session{ID: "s"}, "u0")
	f.expectQuery("SELECT key || '=' || value FROM state_meta", "fts_cjk_stale=1")
	f.expectQuery("SELECT count(*) FROM sqlite_master WHERE type = 'trigger'", "6")
}

func TestRowsThatAnOlderSQLiteIndexedAreLeftAlone(t *testing.T) {
	f := newFixture(t)
	for _, id := range []string{"old", "new"} {
		f.create(Session{ID: id}, "")
		f.sql("INSERT INTO messages (session_id, role, timestamp, content) VALUES (?, 'user', 1, ?)", id, partsPrefix+`[{"text":"see"}]`)
	}
	f.sql("UPDATE messages_fts_trigram SET content = '' WHERE rowid = 1") // no words, as SQLite 3.40 has it
	for id, want := range map[string]error{"old": errIndexedDifferently, "new": nil} {
		_, err := f.Rewind(t.Context(), id, 0)
		if !errors.Is(err, want) || !errors.Is(f.Delete(t.Context(), id), want) {
			t.Errorf("%s: got %v, want %v from both Rewind and Delete", id, err, want)
		}
	}
}
