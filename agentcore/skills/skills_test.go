package skills

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"hermes-acp/agentcore/config"
)

func FuzzParse(f *testing.F) {
	for _, text := range []string{"", "---", "---\n---", "\n--- \nname: a\ndescription: b: c\nplatforms: [{name: x}]\n---\nBody", "# Title\nText"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		skill, err := parse("folder", text)
		if err != nil && !strings.HasPrefix(err.Error(), "line ") {
			t.Fatalf("the error names no line: %v", err)
		}
		if err == nil && (skill.Name == "" || strings.Contains(skill.Name+skill.Description, "\n") || utf8.RuneCountInString(skill.Name) > maxName) {
			t.Fatalf("unfit for a list: %+v", skill)
		}
	})
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeSkill(t testing.TB, home config.Home, i int, description string) {
	dir := filepath.Join(homeDir(home), fmt.Sprint("topic-", i%20), fmt.Sprint("skill-", i))
	must(t, os.MkdirAll(dir, 0o700))
	must(t, os.WriteFile(filepath.Join(dir, mainFile), []byte("---\ndescription: "+description+"\n---\nBody"), 0o600))
}

// settledHome has skills old enough to be cached.
func settledHome(t testing.TB, skills int) *config.Config {
	home, old := config.Home{Dir: t.TempDir()}, time.Now().Add(-time.Hour)
	for i := range skills {
		writeSkill(t, home, i, "first")
	}
	must(t, filepath.WalkDir(home.Dir, func(path string, _ fs.DirEntry, _ error) error { return os.Chtimes(path, old, old) }))
	cfg, err := config.Parse(home, "", nil)
	must(t, err)
	return cfg
}

func TestCacheOfAnEarlierProcessFollowsEveryChange(t *testing.T) {
	cfg := settledHome(t, 30)
	Scan(cfg)
	caches.Delete(cfg.Home())
	cacheFile := filepath.Join(cfg.Home().Private(), "skills-cache.json")
	data, err := os.ReadFile(cacheFile)
	must(t, err)
	must(t, os.WriteFile(cacheFile, []byte(strings.ReplaceAll(string(data), "first", "cached")), 0o600))
	writeSkill(t, cfg.Home(), 1, "fresh")
	writeSkill(t, cfg.Home(), 30, "fresh")
	must(t, os.RemoveAll(filepath.Join(homeDir(cfg.Home()), "topic-2", "skill-2")))
	want := func(word string, count int) {
		t.Helper()
		if got := len(Scan(cfg).Search(word).Skills); got != count {
			t.Errorf("%d skills say %q, want %d", got, word, count)
		}
	}
	want("cached", 28)
	want("fresh", 2)

	caches.Delete(cfg.Home())
	must(t, os.WriteFile(cacheFile, data[:len(data)/2], 0o600))
	want("first", 28)
}

func BenchmarkScanOf500(b *testing.B) {
	cfg := settledHome(b, 500)
	for name, prepare := range map[string]func(){
		"same process": func() {},
		"new process":  func() { caches.Delete(cfg.Home()) },
	} {
		b.Run(name, func(b *testing.B) {
			Scan(cfg)
			for b.Loop() {
				prepare()
				Scan(cfg)
			}
		})
	}
}
