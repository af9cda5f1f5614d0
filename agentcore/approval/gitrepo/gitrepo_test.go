package gitrepo

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// build runs a shell script beside a real git, in a new folder.
func build(t *testing.T, script string) string {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil && os.Getenv("CI") == "" {
		t.Skip("git is not installed")
	}
	dir := t.TempDir()
	cmd := exec.Command("sh", "-ec", `commit() { git add -A; git -c user.name=a -c user.email=a@b commit -qm x; }
		repo() { git init -q "$@"; mkdir -p src; echo a > src/a; echo b > src/ab; commit; }
		`+script)
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "GIT_CONFIG_NOSYSTEM=1"}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return dir
}

func TestInspect(t *testing.T) {
	const nested = "repo; mkdir sub; (cd sub; repo); commit; "
	for _, c := range []struct{ name, script, dir, problem string }{
		{"ordinary", "repo; git remote add origin ../x; git config core.hooksPath .husky; git config alias.x '!x'", "src", ""},
		{"builtin monitor", "repo; git config core.fsmonitor true", "", ""},
		{"monitor", "repo; git config core.fsmonitor ./x", "src", "core.fsmonitor"},
		{"filter", "repo; git config filter.a.b.Clean x", "", "filter.clean"},
		{"include", "repo; git config includeIf.onbranch:x.path ../more; git config -f more diff.a.textconv x", "", "diff.textconv"},
		{"include loop", "repo; git config include.path config", "", "too many"},
		{"setting after a header", "repo; echo '[core] fsmonitor = x' >> .git/config", "", "not checked"},
		{"hook", "repo; git config core.hooksPath src; : > src/post-index-change", "", "post-index-change"},
		{"other work tree", "repo; git config core.worktree ../..", "", "core.worktree"},
		{"linked work tree", "repo; git worktree add -q w", "w", ""},
		{"linked work tree's config", "repo; git worktree add -q w; git config diff.external x", "w", "diff.external"},
		{"submodule", nested, "", ""},
		{"submodule's config", nested + "git -C sub config filter.a.clean x", "", "filter.clean"},
		{"bare", "repo; git init -q --bare b", "b/refs", "bare"},
		{"empty .git", "repo; mkdir src/.git", "src", "not a complete"},
		{"split index", "repo; git update-index --split-index", "", "index"},
	} {
		t.Run(c.name, func(t *testing.T) {
			err := Inspect(filepath.Join(build(t, c.script), c.dir), func([]byte) {})
			if (err == nil) != (c.problem == "") || err != nil && !strings.Contains(err.Error(), c.problem) {
				t.Errorf("got %v, want %q", err, c.problem)
			}
		})
	}
}

func TestEveryIndexVersionIsRead(t *testing.T) {
	long := "src/" + strings.Repeat("a", 200)
	for _, setup := range []string{"repo", "repo; git update-index --index-version 4", "repo --object-format=sha256"} {
		var got []string
		err := Inspect(build(t, setup+"; : > z; : > "+long+"; git add -N ."), func(path []byte) { got = append(got, string(path)) })
		if want := []string{"src/a", long, "src/ab", "z"}; err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v", setup, got, err)
		}
	}
}

func TestHardeningOverridesTheRepositoryAndKeepsOtherEntries(t *testing.T) {
	build(t, "repo; git config core.fsmonitor x; export GIT_CONFIG_KEY_0=a.b GIT_CONFIG_VALUE_0=c "+strings.Join(Hardening("1"), " ")+
		`; test "$(git config core.fsmonitor) $(git config a.b)" = "false c"`)
}

func FuzzParsers(f *testing.F) {
	f.Add([]byte("[a \"b\"]\n\tc = \"d\"\n"))
	f.Add([]byte("DIRC\x00\x00\x00\x04\x00\x00\x00\x01" + strings.Repeat("\x00", 61) + "\x01\x00a\x00" + strings.Repeat("\x00", 30)))
	f.Fuzz(func(t *testing.T, data []byte) {
		settings, _ := parseConfig(string(data))
		for _, s := range settings {
			if s.isRead() && strings.ContainsAny(s.value, `"\`) {
				t.Errorf("%q kept its quoting", s.value)
			}
		}
		_ = walkIndex(data, 20, func(path []byte, _ bool) error {
			if slices.Contains(path, 0) {
				t.Errorf("%q runs past its end", path)
			}
			return nil
		})
	})
}
