package state

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/llm"
)

func (f fixture) shorten(head, tail int) {
	old := f.history("s")
	must(f.Compact(f.t.Context(), "s", f.head("s"), slices.Concat(old[:head], talk("S"), old[len(old)-tail:])))
}

func TestCompactingRepeatedMessagesKeepsEveryTurn(t *testing.T) {
	for _, change := range []string{"SELECT 1", "ALTER TABLE messages DROP COLUMN compacted"} {
		f := newFixture(t)
		f.sql(change)
		f.create(Session{ID: "s"}, "")
		again := func(turns int) {
			for range turns {
				time.Sleep(time.Millisecond) // Only their times tell these apart.
				f.add("s", "u a")
			}
		}
		again(4)
		f.shorten(2, 2)
		again(2)
		f.shorten(2, 2)
		again(1)
		all := strings.TrimSpace(strings.Repeat("u a ", 7))
		f.expect("u a S u a u a", all)
		if _, err := f.Compact(t.Context(), "s", 1, talk("S a")); !errors.Is(err, ErrMoved) {
			t.Errorf("compacting a history that has moved: %v", err)
		}
		must(0, f.Fork(t.Context(), "s", Session{ID: "copy"}))
		if got := words(f.history("copy")); got != "u a S u a u a" {
			t.Errorf("the fork's history is %q", got)
		}
		f.rewind(3, "u a u a u a u a")
		f.expect("u a u a u a", "u a u a u a")
	}
}

func TestHugePromptIsWholeThoughOnlyItsStartIsIndexed(t *testing.T) {
	f, text := newFixture(t), strings.Repeat("日本 ", maxIndexedPrompt/4)
	f.say(Session{ID: "s"}, llm.User, text)
	if f.history("s")[0].Text != text {
		t.Error("the prompt came back changed")
	}
	f.expectQuery("SELECT octet_length(api_content) || ' ' || (octet_length(content) < 300000) FROM messages", fmt.Sprint(len(text), " 1"))
}

func TestDatabaseSettingsReachSQLite(t *testing.T) {
	dir := t.TempDir()
	cfg := must(config.Parse(configIn(dir).Home(), "database: {journal_mode: delete, synchronous: extra, wal_autocheckpoint: 7, journal_size_limit: 9}", nil))
	f := fixture{must(Open(t.Context(), cfg)), t, dir}
	defer f.Close()
	for pragma, want := range map[string]string{"journal_mode": "delete", "synchronous": "3", "wal_autocheckpoint": "7", "journal_size_limit": "9"} {
		f.expectQuery("PRAGMA "+pragma, want)
	}
}

func BenchmarkHugePrompt(b *testing.B) {
	f, text := newFixture(b), strings.Repeat(string(must(os.ReadFile("search.go"))), 4000)[:20<<20]
	for i := 0; b.Loop(); i++ {
		f.say(Session{ID: fmt.Sprint(i)}, llm.User, text)
	}
}
