package edit

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// check expects either the text want or, after "error: ", a part of the error.
func check(t *testing.T, name, got string, err error, want string) {
	t.Helper()
	if part, fails := strings.CutPrefix(want, "error: "); fails {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("%s: got %q, %v; want an error with %q", name, got, err, part)
		}
	} else if got != want || err != nil {
		t.Errorf("%s: got %q, %v; want %q", name, got, err, want)
	}
}

func TestReplace(t *testing.T) {
	const python = "def f():\n    if x:\n        a()\n    b()\n"
	for _, c := range []struct{ name, text, old, new, want string }{
		{"exact", "a b c", "b", "x", "a x c"},
		{"twice", "a\nb\na\n", "a", "x", "error: 2 places (lines 1, 3)"},
		{"overlapping", "}\n}\n}\n", "}\n}\n", "", "error: 2 places (lines 1, 2)"},
		{"empty", "a", "", "x", "error: is empty"},
		{"same", "a", "a", "a", "error: the same"},
		{"similar", "see [a](one)\n", "see [a](two)", "x", "error: not in the file"},
		{"inner space", "s = 'a  b'\n", "s = 'a b'", "x", "error: not in the file"},
		{"trailing space", "a  \nb\nc", "a\nb\nc", "a\nB\nc", "a  \nB\nc"},
		{"dedented", python, "if x:\n    a()\n", "if x:\n    a()\n    c()\n", "def f():\n    if x:\n        a()\n        c()\n    b()\n"},
		{"over-indented", "a\n  b\n", "  a\n    b", "  a\n    c", "a\n  c\n"},
		{"uneven", python, "if x:\n  a()\nb()", "if x:\n  c()\nb()", "error: indentation"},
		{"spaces for tabs", "\ta\n\tb\n", "    a\n    b", "    a\n    c", "error: indentation"},
		{"spaces after tabs", "\ta\n\tb\n", "a\nb", "a\n    c\nb", "error: indentation"},
		{"only space", "a\n\nb\n", "  ", "x", "error: not in the file"},
		{"added ending", " a\n b\nc\n", "a\nb", "a\nb\n", " a\n b\n\nc\n"},
		{"loose twice", " a\n b\n  a\n  b\n", "a\nb", "c", "error: 2 places"},
		{"loose removal", "x\n a\n b\ny\n", "a\nb\n", "", "x\ny\n"},
		{"punctuation", "So “it’s red” — ok…\n", `"it's red" -- ok...`, `"it's blue" -- ok...`, "So “it’s blue” — ok…\n"},
		{"short dash", "a — b\n", "a - b", "a - c", "a — c\n"},
		{"half a dash", "a — b\n", "a -- b", "a - b", "error: punctuation"},
	} {
		got, err := Replace(c.text, c.old, c.new, false)
		check(t, c.name, got, err, c.want)
	}
	got, err := Replace("a a a", "a", "bb", true)
	check(t, "all", got, err, "bb bb bb")
	got, err = Replace(strings.Repeat("a", 1<<20), "a", strings.Repeat("b", 1<<20), true)
	check(t, "huge", got, err, "error: larger than")
}

func TestMismatchKeepsItsHintApart(t *testing.T) {
	_, err := Replace("x\nsee [a](one)\n", "see [a](two)", "y", false)
	mismatch, ok := errors.AsType[*Mismatch](err)
	if !ok || mismatch.Hint != "The nearest is line 2: see [a](one)" || strings.Contains(err.Error(), "one") {
		t.Errorf("got %#v", err)
	}
}

func patchText(text, hunks string) (string, error) {
	sections, err := ParsePatch("*** Begin Patch\n*** Update File: f\n" + hunks + "\n*** End Patch\n")
	if err != nil {
		return "", err
	}
	return ApplyHunks(text, sections[0].Hunks)
}

func TestApplyHunks(t *testing.T) {
	const twins = "func a() {\n\treturn\n}\nfunc b() {\n\treturn\n}\n"
	for _, c := range []struct{ name, text, hunks, want string }{
		{"context", "a\nb\nc\n", " a\n-b\n+B\n c", "a\nB\nc\n"},
		{"no final newline", "a\nb", " a\n-b\n+B\n+c", "a\nB\nc"},
		{"bare blank line", "a\n\nb\n", " a\n\n-b\n+B\n", "a\n\nB\n"},
		{"ambiguous", twins, "-\treturn\n+\tpanic()", "error: 2 places (lines 2, 5)"},
		{"hint", twins, "@@ func b @@\n-\treturn\n+\tx", "func a() {\n\treturn\n}\nfunc b() {\n\tx\n}\n"},
		{"wrong hint", twins, "@@ func c\n-\treturn\n+\tx", "error: 2 places"},
		{"git range", "a\nb\n", "@@ -1,2 +1,2 @@\n-b\n+B", "a\nB\n"},
		{"after the last hunk", "x\na\nx\n", "-a\n+A\n@@\n-x\n+X", "x\nA\nX\n"},
		{"out of order", "a\nb\n", "-b\n+B\n@@\n-a\n+A", "A\nB\n"},
		{"shared context", "a\nb\nc\n", "-a\n+A\n b\n@@\n b\n-c\n+C", "A\nb\nC\n"},
		{"overlap", "a\nb\n", "-a\n+A\n@@\n-a\n+B", "error: same lines"},
		{"end of file", "x\nx\n", "-x\n+X\n*** End of File", "x\nX\n"},
		{"append", "a\n", "+b", "a\nb\n"},
		{"empty file", "", "+b", "b\n"},
		{"insert at hint", "a\nb\n", "@@ a @@\n+x", "a\nx\nb\n"},
		{"insert nowhere", "a\nb\n", "@@ z @@\n+x", "error: Add context"},
		{"typographic context", "“a”\nb\n", " \"a\"\n-b\n+B", "“a”\nB\n"},
		{"typographic change", "“a” b\n", "-\"a\" b\n+\"a\" c", "error: punctuation"},
		{"missing", "a\n", "-a\n+A\n@@\n-zzz", `error: Hunk 2 ("zzz")`},
		{"no prefix", "a\n", "a", "error: Line 3 of the patch"},
	} {
		got, err := patchText(c.text, c.hunks)
		check(t, c.name, got, err, c.want)
	}
}

func TestParsePatchRefuses(t *testing.T) {
	for patch, want := range map[string]string{
		"":                                     "names no file",
		"--- a/f\n":                            "outside any section",
		"*** Begin Patch\n*** Add File: a\n+x": "cut off",
		"*** Add File: a\nx":                   `start with "+"`,
		"*** Add File:":                        "names no file",
		"*** Update File: a":                   "no hunk",
		"*** Delete File: a\n-x":               "takes no lines",
		"*** Move File: a":                     "old -> new",
		"*** Rename File: a":                   "no known header",
		strings.Repeat("*** Delete File: a\n", maxSections+1): "limit",
	} {
		_, err := ParsePatch(patch)
		check(t, patch, "", err, "error: "+want)
	}
}

func TestScanAgreesWithBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	lines := func(count int) (lines []string) {
		for range count {
			lines = append(lines, fmt.Sprint(random.IntN(2)))
		}
		return lines
	}
	for range 2000 {
		file, block := lines(random.IntN(20)), lines(1+random.IntN(5))
		var want []int
		for i := 0; i+len(block) <= len(file); i++ {
			if slices.Equal(file[i:i+len(block)], block) {
				want = append(want, i)
			}
		}
		if got := indexLines(joinLines(file)).find(block); !slices.Equal(got, want) {
			t.Fatalf("%v in %v: got %v, want %v", block, file, got, want)
		}
	}
}

func FuzzPatch(f *testing.F) {
	f.Add("a\nb\n", "*** Begin Patch\n*** Update File: f\n*** Move to: g\n@@ a @@\n a\n-b\n+c\n*** End of File\n*** End Patch")
	f.Add("a", "*** Add File: f\n+x\n\n+y\n*** Delete File: g\n*** Move File: a -> b\n@@\n+z\n@@\n-a")
	f.Fuzz(func(t *testing.T, text, patch string) {
		SketchPatch(patch)
		sections, _ := ParsePatch(patch)
		for _, section := range sections {
			if section.Path == "" {
				t.Error("a section has no path")
			}
			_, _ = ApplyHunks(text, section.Hunks)
			for _, hunk := range section.Hunks {
				if got, err := ApplyHunks(text, []Hunk{{Old: hunk.Old, New: hunk.Old}}); err == nil && got != text {
					t.Errorf("context alone turned %q into %q", text, got)
				}
			}
		}
	})
}

func FuzzReplace(f *testing.F) {
	f.Add("  “a” — b…\n  c", "\"a\" -- b...\nc", "x")
	f.Fuzz(func(t *testing.T, text, old, new string) {
		got, err := Replace(text, old, new, false)
		if err == nil && strings.Contains(text, old) && got != strings.Replace(text, old, new, 1) {
			t.Errorf("an exact match gave %q", got)
		}
	})
}
