package e2e

import (
	"fmt"
	"testing"

	"hermes-acp/internal/acptest"
)

func TestFileCompletionRanksNamesFirstAndSkipsIgnoredFiles(t *testing.T) {
	t.Parallel()
	r := startReviewing(t, acptest.Files{
		".gitignore": "build/\n", "build/main.o": "", "cmd/Main.go": "", "domain/x.go": "", "m/a/i/n.go": "", "other.go": "",
	})
	var found struct {
		Files []struct {
			Label string
			IsDir bool
		}
	}
	r.ask("files/search", map[string]any{"query": "main"}, &found)
	acptest.Equal(t, "matches", fmt.Sprint(found.Files), "[{cmd/Main.go false} {domain true} {domain/x.go false} {m/a/i/n.go false}]")
}

func TestTheGitDiffLeavesOutSecrets(t *testing.T) {
	t.Parallel()
	r := startReviewing(t, acptest.Files{".env": "KEY=old\n"})
	r.makeRepository()
	r.Write(".env", "KEY=hunter2\n")
	r.Write("a.txt", numbered(map[int]string{3: "three"}))
	var result struct{ Diff string }
	r.ask("git/diff", nil, &result)
	acptest.Contains(t, result.Diff, "+three")
	acptest.Lacks(t, result.Diff, "KEY")
}

func TestTheModelLearnsOnlyTheErrorsThatItsEditBrought(t *testing.T) {
	t.Parallel()
	r := startReviewing(t, acptest.Extended())
	r.Write("a.txt", numbered(map[int]string{30: "old BUG"}))
	r.session.Prompt("Edit", replaceLine(2, "two\nnew BUG"), finished)
	acptest.Contains(t, r.lastRequest().Last().Text, "1 new error", "a.txt:3: new BUG")
	acptest.Lacks(t, r.lastRequest().Last().Text, "old BUG")
}
