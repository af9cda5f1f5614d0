package linediff

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// mutate changes a few lines. New lines are unique, so that every diff has one answer.
func mutate(random *rand.Rand, lines []string, tag string) []string {
	lines = slices.Clone(lines)
	for i := range 1 + random.IntN(3) {
		at := random.IntN(len(lines) + 1)
		end := min(len(lines), at+random.IntN(3))
		var added []string
		for j := range random.IntN(3) {
			added = append(added, fmt.Sprintf("%s %d.%d\n", tag, i, j))
		}
		lines = slices.Replace(lines, at, end, added...)
	}
	return lines
}

func TestMergeAgreesWithGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	dir, random, conflicts := t.TempDir(), rand.New(rand.NewPCG(1, 2)), 0
	const cases = 400
	for range cases {
		var base []string
		for i := range random.IntN(30) {
			base = append(base, fmt.Sprintf("line %d\n", i))
		}
		common := base
		if random.IntN(3) == 0 {
			common = mutate(random, base, "both")
		}
		ours, theirs := mutate(random, common, "ours"), mutate(random, common, "theirs")
		for name, lines := range map[string][]string{"base": base, "ours": ours, "theirs": theirs} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(strings.Join(lines, "")), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		git := exec.Command("git", "merge-file", "-p", "ours", "base", "theirs")
		git.Dir = dir
		want, err := git.Output()
		got, clean := Merge(base, ours, theirs)
		if clean != (err == nil) || clean && strings.Join(got, "") != string(want) {
			t.Fatalf("base %q\nours %q\ntheirs %q\ngot %q, clean %v\ngit %q, %v", base, ours, theirs, got, clean, want, err)
		}
		if !clean {
			conflicts++
		}
	}
	if conflicts < cases/10 || conflicts > cases*9/10 {
		t.Errorf("%d of %d cases conflict, so one kind is hardly tested", conflicts, cases)
	}
}

func FuzzMerge(f *testing.F) {
	f.Add("abab", "ababab", "cbabab")
	f.Fuzz(func(t *testing.T, baseText, ourText, theirText string) {
		base, ours, theirs := strings.Split(baseText, ""), strings.Split(ourText, ""), strings.Split(theirText, "")
		Merge(base, ours, theirs)
		for _, sides := range [][2][]string{{ours, base}, {base, ours}, {ours, ours}} {
			if got, clean := Merge(base, sides[0], sides[1]); !clean || !slices.Equal(got, ours) {
				t.Errorf("Merge(%q, %q, %q) = %q, %v", base, sides[0], sides[1], got, clean)
			}
		}
	})
}

func TestAnAmbiguousChangeOnBothSidesIsMadeOnce(t *testing.T) {
	base := Lines("a\n}\n\nb\n}\n\nc\nd\ne\n")
	ours := Lines("a\n}\n\nx\n}\n\nb\n}\n\nc\nd\ne\n")
	theirs := Lines("A\nA\n}\n\nx\n}\n\nb\n}\n\nc\nd\nE\n")
	if got, clean := Merge(base, ours, theirs); !slices.Equal(got, theirs) {
		t.Errorf("got %q, clean %v", got, clean)
	}
}
