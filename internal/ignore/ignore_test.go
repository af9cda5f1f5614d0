package ignore

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type failer interface{ Fatal(...any) }

func write(t failer, root string, files map[string]string) {
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

func emptyHome(t *testing.T) string {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	return home
}

// kept lists the files under dir that are not ignored, less git's own.
func kept(dir string, rules *Rules) (names []string) {
	entries, _ := os.ReadDir(dir)
	rules = rules.Enter(dir, entries)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		switch {
		case strings.HasPrefix(entry.Name(), ".git") || rules.Ignored(path, entry.IsDir()):
		case entry.IsDir():
			for _, name := range kept(path, rules) {
				names = append(names, entry.Name()+"/"+name)
			}
		default:
			names = append(names, entry.Name())
		}
	}
	slices.Sort(names)
	return names
}

func TestRulesComeFromEverySource(t *testing.T) {
	root := t.TempDir()
	write(t, emptyHome(t), map[string]string{".gitconfig": "[Core]\n\texcludesFile = \"~/my ignore\" ; note\n", "my ignore": "*.global"})
	write(t, root, map[string]string{
		"repo/.git/info/exclude": "*.local", "repo/.gitignore": "\ufeff*.log\r\nbuild/\r\n!keep.local\r\n",
		"repo/src/.gitignore": "!build", "repo/src/build/a": "", "repo/src/a.log": "", "repo/src/a.local": "",
		"repo/src/a.global": "", "repo/keep.local": "", "repo/build/b.log": "",
		"repo/nested/.git/HEAD": "", "repo/nested/c.log": "", "repo/nested/c.global": "",
		"repo/.git/worktrees/w/commondir": "../..\n", "work/.git": "gitdir: ../repo/.git/worktrees/w\n", "work/d": "", "work/d.local": "",
		"plain/.gitignore": "*.log", "plain/src/e": "", "plain/src/e.log": "",
	})
	for dir, want := range map[string]string{
		"repo": "keep.local nested/c.log src/build/a", "repo/src": "build/a", "repo/build": "b.log", "work": "d", "plain/src": "e",
	} {
		path := filepath.Join(root, dir)
		if got := strings.Join(kept(path, Above(filepath.Join(root, "plain"), path)), " "); got != want {
			t.Errorf("%s keeps %q, want %q", dir, got, want)
		}
	}
}

func TestAgreesWithGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	emptyHome(t)
	root := t.TempDir()
	git := func(t failer, args ...string) string {
		cmd := exec.Command("git", args...)
		cmd.Dir, cmd.Env = root, []string{"GIT_CONFIG_NOSYSTEM=1"}
		out, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		return string(out)
	}
	git(t, "init")
	for _, name := range strings.Fields("x.o c a/x.o a/c a/a/b a/a/x.o a/b/c/x.o a/b/a b/a/c b/b") {
		write(t, root, map[string]string{name: ""})
	}
	rules := rapid.StringMatching(`(!?/?(a|b|c|\*|\*\.o|\[ab\]|\*\*)(/(a|b|c|\*|\*\*)){0,2}/? ?\n){0,4}`)
	for seed := range 200 {
		files := map[string]string{}
		for i, name := range []string{".git/info/exclude", ".gitignore", "a/.gitignore", "a/b/.gitignore"} {
			files[name] = rules.Example(4*seed + i)
		}
		write(t, root, files)
		want := strings.Fields(git(t, "ls-files", "--others", "--exclude-standard", "--exclude=.gitignore"))
		if got := kept(root, Above(root, root)); !slices.Equal(got, want) {
			t.Errorf("with %q:\nkept %v\n git %v", files, got, want)
		}
	}
}

func FuzzExcludesSetting(f *testing.F) {
	f.Add("[core] excludesfile = \"a\\\\b\" # c\n[user")
	f.Fuzz(func(t *testing.T, before string) {
		if got := excludesSetting(before + "\n[core]\nexcludesfile = \"a;\\\\b\" # c\n[other]\nexcludesfile = x"); got != `a;\b` {
			t.Errorf("got %q", got)
		}
	})
}
