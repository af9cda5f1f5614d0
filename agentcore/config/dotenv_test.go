package config

import (
	"fmt"
	"maps"
	"strings"
	"testing"
)

func TestDotEnvDialect(t *testing.T) {
	t.Setenv("OUTER", "out")
	for text, want := range map[string]string{
		"K=ab$CD1":                  "ab$CD1",
		"  export K = a b  # note":  "a b",
		"K=a#b":                     "a#b",
		"K=":                        "",
		"# K=1\nBARE\nK=1\nK=2":     "2",
		`K='a\n\'b' # note`:         `a\n'b`,
		`K="a\n\"b\\ \d"`:           "a\n\"b\\ \\d",
		"K=\"two\nlines\"":          "two\nlines",
		"K=1\nK=${K}${OUTER}${NIL}": "1out",
		"K=${NIL:-else} ${env:X}":   "else ${env:X}",
	} {
		if got, err := parseDotEnv(text); err != nil || !maps.Equal(got, map[string]string{"K": want}) {
			t.Errorf("%q: got %q, error %v, want K=%q", text, got, err, want)
		}
	}
}

func TestDotEnvErrorsQuoteNothing(t *testing.T) {
	for _, line := range []string{"K sk-1", "K='sk-1", `K="sk-1" x`, "=sk-1"} {
		_, err := parseDotEnv("A=sk-0\n\n" + line + "\nB=sk-2\n")
		if got := fmt.Sprint(err); !strings.HasPrefix(got, "line 3:") || strings.Contains(got, "sk-") {
			t.Errorf("%q: got %s", line, got)
		}
	}
}

func TestDotEnvExpansionIsBounded(t *testing.T) {
	if _, err := parseDotEnv("K=x\n" + strings.Repeat("K=${K}${K}\n", 60)); err == nil {
		t.Error("no error")
	}
}

func TestDotEnvOverridesTheProcess(t *testing.T) {
	t.Setenv("A", "process")
	t.Setenv("B", "process")
	c, err := Parse(Home{}, "", map[string]string{"A": "file"})
	if err != nil || c.Env("A") != "file" || c.Env("B") != "process" {
		t.Errorf("got %v, error %v", c, err)
	}
}

func FuzzDotEnv(f *testing.F) {
	f.Add("export K=\"a\\n${B:-c}\" # d\n'E'='f'")
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = parseDotEnv(text)
		if strings.Contains(text, "${") {
			return
		}
		quoted := `K="` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
		if got, err := parseDotEnv(quoted); err != nil || got["K"] != text {
			t.Errorf("%q: got %q, error %v", quoted, got, err)
		}
	})
}
