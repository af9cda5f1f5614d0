package checkpoints

import (
	"os"
	"slices"
	"testing"
	"time"
)

func TestEditOfTheSameSizeIsNoticedInAFileThatWasAtRest(t *testing.T) {
	p := newProject(t)
	p.write("a", "old\n")
	p.edit("a", "new\n")
	p.check(os.Chtimes(p.path("a"), time.Time{}, time.Now().Add(-time.Hour)))
	wantAltered := func(want ...string) {
		t.Helper()
		got, err := Review{Store: p.store, Roots: []string{p.dir}, Session: "s"}.Altered(t.Context())
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("altered: %q, %v; want %q", got, err, want)
		}
	}
	wantAltered()
	wantAltered()
	p.write("a", "own\n")
	wantAltered(p.path("a"))
}
