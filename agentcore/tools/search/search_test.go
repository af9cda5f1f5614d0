package search

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/tools"
)

func project(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func search(ctx context.Context, dir, arguments string) (*result, error) {
	home := filepath.Join(dir, "hermes")
	cfg, err := config.Parse(config.Home{Dir: home, Root: home}, "", nil)
	if err != nil {
		return nil, err
	}
	action, err := Tool(dir, func() *config.Config { return cfg }).Prepare(ctx, json.RawMessage(arguments))
	if err != nil {
		return nil, err
	}
	out, err := action.Run(ctx, tools.Call{})
	r, _ := out.Value.(*result)
	return r, err
}

func TestResults(t *testing.T) {
	dir := project(t, map[string]string{
		"a.go": "one\r\nfind me\r\nthree\r\nfind", "src/b.c": "\ufefffind\n", "wide.txt": "\xff\xfef\x00i\x00n\x00d\x00",
		"binary": "find\x00", ".git/config": "find", ".env": "find", "hermes/auth.json": "find",
		".gitignore": "out/", "out/c.go": "find", "big": strings.Repeat("filler\n", 100_000) + "last",
	})
	for arguments, want := range map[string]string{
		`"pattern":"find","output_mode":"files_only"`:          `{"total_count":3,"files":["a.go","src/b.c","wide.txt"]}`,
		`"pattern":"(?i)^FIND","output_mode":"count"`:          `{"total_count":4,"counts":{"a.go":2,"src/b.c":1,"wide.txt":1}}`,
		`"pattern":"me$","context":3`:                          `{"total_count":1,"matches":[{"path":"a.go","line":2,"content":"find me","before":["one"],"after":["three","find"]}]}`,
		`"pattern":"find","path":"out"`:                        `{"total_count":1,"matches":[{"path":"out/c.go","line":1,"content":"find"}]}`,
		`"pattern":"last","path":"big"`:                        `{"total_count":1,"matches":[{"path":"big","line":100001,"content":"last"}]}`,
		`"pattern":"find","file_glob":"!*.{go,c}"`:             `{"total_count":1,"matches":[{"path":"wide.txt","line":1,"content":"find"}]}`,
		`"pattern":"find","offset":9`:                          `{"total_count":4}`,
		`"pattern":".go","target":"files"`:                     `{"total_count":1,"files":["a.go"]}`,
		`"pattern":"src/**/*.c","target":"files","path":"src"`: `{"total_count":1,"files":["src/b.c"]}`,
		`"pattern":"b*","target":"files","limit":1,"offset":1`: `{"total_count":3,"files":["binary"],"truncated":true,"hint":"1 more. Narrow the search, or continue with offset=2."}`,
	} {
		r, err := search(t.Context(), dir, "{"+arguments+"}")
		data, _ := json.Marshal(r)
		if got := strings.ReplaceAll(string(data), `\\`, "/"); err != nil || got != want {
			t.Errorf("%s: %v\n got %s\nwant %s", arguments, err, got, want)
		}
	}
}

func TestBadArgumentsSayWhatIsWrong(t *testing.T) {
	dir := project(t, map[string]string{".env": "a"})
	for arguments, want := range map[string]string{
		``: "missing", `"pattern":"f("`: "RE2", `"pattern":"a\\nb"`: "line break", `"pattern":"[","target":"files"`: "glob",
		`"pattern":"a","path":"no"`: "does not exist", `"pattern":"a","path":".env"`: "protected",
		`"pattern":"a","offset":-1`: "negative", `"pattern":"a","output_mode":"x"`: "files_only", `"pattern":"a","context":99`: "at most",
	} {
		if _, err := search(t.Context(), dir, "{"+arguments+"}"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want one with %q", arguments, err, want)
		}
	}
}

func TestPagesAreBoundedAndCoverEveryMatchOnce(t *testing.T) {
	files := map[string]string{}
	var want, got []string
	for i := range 100 {
		name := filepath.Join(fmt.Sprint(i/10), fmt.Sprint(i%10))
		files[name] = strings.Repeat(strings.Repeat("é", 2000)+"find"+strings.Repeat("é", 2000)+"\n", 3)
		want = append(want, name+":1", name+":2", name+":3")
	}
	dir := project(t, files)
	for more := true; more; {
		r, err := search(t.Context(), dir, fmt.Sprintf(`{"pattern":"find","limit":1000,"offset":%d}`, len(got)))
		if data, _ := json.Marshal(r); err != nil || len(data) > maxPageBytes+2000 || len(r.Matches) == 0 {
			t.Fatalf("a page of %d bytes, %v", len(data), err)
		}
		for _, m := range r.Matches {
			if got = append(got, fmt.Sprint(m.Path, ":", m.Line)); !strings.Contains(m.Content, "éfindé") {
				t.Fatalf("the excerpt lacks the match: %s", m.Content)
			}
		}
		more = r.Truncated
	}
	if !slices.Equal(got, want) {
		t.Errorf("the pages hold %v", got)
	}
}

func TestHugeFileIsNamedAsSkipped(t *testing.T) {
	dir := project(t, map[string]string{"huge.log": strings.Repeat("a\n", sniffBytes)})
	if err := os.Truncate(filepath.Join(dir, "huge.log"), maxFileBytes+1); err != nil {
		t.Fatal(err)
	}
	if r, err := search(t.Context(), dir, `{"pattern":"a"}`); err != nil || !strings.Contains(r.Warning, "huge.log (over 64 MB") {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestPatternWithMoreStatesThanTheAutomatonHolds(t *testing.T) {
	m, err := newMatcher(`1[01]{12}$`)
	if err != nil {
		t.Fatal(err)
	}
	var text []byte
	for i := range 1 << 13 {
		text = fmt.Appendf(text, "%013b\n", i)
	}
	if got := slices.Collect(m.lines(t.Context(), text)); len(got) != 1<<12 || got[0] != len(text)/2 {
		t.Errorf("%d lines match", len(got))
	}
}

func FuzzPrefilterLosesNoMatch(f *testing.F) {
	for _, pattern := range []string{"foo", "(?i)kiss", "(?i)é1k", "a|b*", "(foo|bar)+x?", "x{0,2}y", `\x{fffd}`, "^$", `o\r`, "[Ff]oo|far", "(?i)ſ",
		`\b\w{3}\b`, `\B[a-z]$`, `(?m)^\S+\s.`, `(?s)^.$|\z\A`, `[^o]{4}`, `(?i)[j-l]\pL`,
	} {
		f.Add(pattern, "foo\r\n\nFoo bar\n\u212aiſS\nÉ1K\n\xff\ny\nKISS far")
	}
	f.Fuzz(func(t *testing.T, pattern, text string) {
		m, err := newMatcher(pattern)
		if err != nil {
			return
		}
		var want []int
		start := 0
		for line := range strings.Lines(text) {
			if m.regexp.MatchString(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")) {
				want = append(want, start)
			}
			start += len(line)
		}
		if got := slices.Collect(m.lines(t.Context(), []byte(text))); !slices.Equal(got, want) {
			t.Errorf("lines at %v, want %v", got, want)
		}
	})
}
