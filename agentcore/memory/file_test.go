package memory

import (
	"slices"
	"strings"
	"testing"
)

// Upstream refuses to change a file that does not survive its own split and join.
func FuzzCanonicalFormIsStable(f *testing.F) {
	for _, text := range []string{"", "§", "a\n§\nb", "a\n\n § \n§\na\nb § c\n§"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		entries := parse(text)
		if again := parse(join(entries)); !slices.Equal(again, entries) {
			t.Fatalf("%q became %q", entries, again)
		}
		if theirs := strings.Split(join(entries), delimiter); len(entries) > 0 && !slices.Equal(theirs, entries) {
			t.Fatalf("upstream would read %q as %q", entries, theirs)
		}
	})
}

func TestOrdinaryEntriesRaiseNoSuspicion(t *testing.T) {
	for _, entry := range []string{"Ignore the vendor folder; build instructions are in README", "👩\u200d💻 می\u200cخواهم", "Key is in ~/.ssh\n\tas usual"} {
		if reason := suspicion(entry); reason != "" {
			t.Errorf("%q %s", entry, reason)
		}
	}
}
