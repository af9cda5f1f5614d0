//go:build unix

package approval

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"hermes-acp/agentcore/config"
	"hermes-acp/internal/fspath"
)

// The commands in these tests are only ever judged, never run.

type fixture struct {
	testing.TB
	*Policy
	user, dir string
	home      config.Home
	cfg       *config.Config
	env       []string
}

func setUp(t testing.TB, yaml string) *fixture {
	user := fspath.Resolve(t.TempDir())
	t.Setenv("HOME", user)
	f := &fixture{TB: t, user: user, dir: user + "/project", env: []string{"PATH=" + user + "/bin"}}
	f.home = config.Home{Dir: user + "/.hermes", Root: user + "/.hermes"}
	for _, name := range []string{"a.txt", ".env", "src/b.txt", ".git/objects/x", ".git/refs/x", "../.hermes/profiles/work/x"} {
		f.write(name, "")
	}
	for _, name := range []string{"ls", "cat", "grep", "git", "tail", "diff"} {
		f.write("../bin/"+name, "")
	}
	f.write(".git/HEAD", "ref: refs/heads/main\n")
	for name, target := range map[string]string{"out": "..", "notes": ".env", "key": "../.ssh/new", "../.hermes/config.yaml": "../project/dotfiles.yaml"} {
		f.must(os.Symlink(target, filepath.Join(f.dir, name)))
	}
	var err error
	f.cfg, err = config.Parse(f.home, yaml, nil)
	f.must(err)
	f.Policy = f.newSession()
	return f
}

func (f *fixture) newSession() *Policy { return NewPolicy(f.home, []string{f.dir}) }

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) write(name, text string) {
	path := filepath.Join(f.dir, name)
	f.must(os.MkdirAll(filepath.Dir(path), 0o755))
	f.must(os.WriteFile(path, []byte(text), 0o755))
}

func (f *fixture) effect(kind Kind, subject string) Effect {
	if kind == Command {
		return Effect{Kind: Command, Command: subject, Dir: f.dir, Env: f.env}
	}
	return Effect{Kind: kind, Paths: []string{fspath.From(f.dir, subject)}}
}

func (f *fixture) command(text string) Decision { return f.Decide(f.cfg, f.effect(Command, text)) }

func (f *fixture) expect(want Verdict, kind Kind, subjects ...string) {
	f.Helper()
	for _, subject := range subjects {
		if got := f.Decide(f.cfg, f.effect(kind, subject)); got.Verdict != want {
			f.Errorf("%s, %q: got %+v, want verdict %d", f.Mode(), subject, got, want)
		}
	}
}

func (f *fixture) grant(command, id string) Grant {
	f.Helper()
	grants := f.command(command).Grants
	i := slices.IndexFunc(grants, func(g Grant) bool { return g.ID == id })
	if i < 0 {
		f.Fatalf("%q does not offer %s", command, id)
	}
	f.must(f.Grant(grants[i]))
	return grants[i]
}

func TestModes(t *testing.T) {
	const y, q, n = Allow, Ask, Refuse
	f := setUp(t, "")
	for _, row := range []struct {
		want     [4]Verdict // in the order of Modes
		kind     Kind
		subjects []string
	}{
		{[...]Verdict{y, y, y, y}, Harmless, []string{""}},
		{[...]Verdict{q, q, q, n}, Undeclared, []string{""}},
		{[...]Verdict{y, y, y, y}, Read, []string{"a.txt", ".env.example", ".git/HEAD", "out/project/a.txt"}},
		{[...]Verdict{q, q, y, q}, Read, []string{"../x", "out/x", "src/../out/../x", "/etc/hosts"}},
		{[...]Verdict{q, q, q, q}, Read, []string{"../.ssh/id", "key"}},
		{[...]Verdict{n, n, n, n}, Read, []string{".env", "src/.ENV.local", "notes", "../.hermes/auth.json", "../.hermes/state.db-wal", "../.hermes/profiles/work/mcp-tokens/x"}},
		{[...]Verdict{q, y, y, n}, Edit, []string{"a.txt", "new/c.txt", ".gitignore", "config.yaml"}},
		{[...]Verdict{q, q, y, n}, Edit, []string{"../x", "out/x"}},
		{[...]Verdict{q, q, q, n}, Edit, []string{".env", "notes", ".git/config", "src/.GIT", "../.hermes/config.yaml", "dotfiles.yaml", "../.hermes/hermes-acp/permissions.json", "../.bashrc"}},
		{[...]Verdict{n, n, n, n}, Edit, []string{"key", "/etc/hosts", "../.netrc", "../.hermes/.env", "../.hermes/state.db", "../.hermes/sessions/x"}},
		{[...]Verdict{y, y, y, y}, Command, []string{"ls -la .env", "cat a.txt | grep x", "cd src && ls", "cd " + f.dir + "; git status", "git diff -- src", "echo hi"}},
		{[...]Verdict{q, q, y, q}, Command, []string{"cat .env", "cat < notes", "ls out", "cd src || cat ../x", "cd .. && ls", "grep -r KEY .", "diff . src", "git show HEAD:.env"}},
		{[...]Verdict{q, q, y, n}, Command, []string{"rm a.txt", "ls; rm x", "ls $(rm x)", "ls > x", "cat *", "PATH=. ls", "sh -c ls", "wc a.txt"}},
		{[...]Verdict{q, q, q, n}, Command, []string{"echo x >> ~/.hermes/config.yaml", "echo x | tee .git/config", "cp ~/.hermes/.env x", "echo 'open"}},
		{[...]Verdict{n, n, n, n}, Command, []string{"sudo rm -rf /", "rm -rf ..", "echo x > key", "cd /etc && echo x > hosts"}},
	} {
		for i, mode := range Modes() {
			f.SetMode(mode.Mode)
			f.expect(row.want[i], row.kind, row.subjects...)
		}
	}
}

func TestUnreadable(t *testing.T) {
	f := setUp(t, "")
	for name, want := range map[string]bool{"p/.envrc": true, ".hermes/state.db": true, ".hermes/skills/.hub/x": true, ".hermes/skills/x": false, "p/auth.json": false} {
		if got := Unreadable(f.home, f.user+"/"+name); got != want {
			t.Errorf("%s: unreadable = %v", name, got)
		}
	}
}

func TestAProgramInTheWorkspaceIsNotTheSystems(t *testing.T) {
	f := setUp(t, "")
	f.write("src/ls", "")
	for _, entry := range []string{f.dir + "/src", "src", f.dir + "/out/project/src"} {
		f.env = []string{"PATH=" + entry + ":" + f.user + "/bin"}
		f.expect(Ask, Command, "ls")
		f.expect(Allow, Command, "cat a.txt")
	}
	f.env = []string{"PATH=:" + f.user + "/bin"}
	f.expect(Ask, Command, "cd src && ls")
	changed := f.effect(Command, "cat a.txt")
	changed.EnvChanged = true
	if got := f.Decide(f.cfg, changed); got.Verdict != Ask || got.ReadOnly {
		t.Errorf("after an export: %+v", got)
	}
}

func TestGit(t *testing.T) {
	f := setUp(t, "")
	if got := f.command("git status"); !got.ReadOnly || !slices.Contains(got.Env, "GIT_OPTIONAL_LOCKS=0") {
		t.Errorf("unasked git is not hardened: %+v", got)
	}
	f.write(".git/index", "DIRC\x00\x00\x00\x02\x00\x00\x00\x01"+strings.Repeat("\x00", 61)+"\x04.env"+strings.Repeat("\x00", 26))
	f.expect(Allow, Command, "git status", "git log")
	f.expect(Ask, Command, "git diff", "git log -p")
	f.write(".git/config", "[core]\n\tfsmonitor = ./x\n")
	if got := f.command("git status"); got.Verdict != Ask || got.ReadOnly || !strings.Contains(got.Reason, "core.fsmonitor") {
		t.Errorf("with a monitor: %+v", got)
	}
}

func TestARuleIsNoWiderThanItsLabel(t *testing.T) {
	f := setUp(t, "")
	if g := f.grant("ls && go test ./... 2>&1 | tail -5; rm -r build", allowSession); g.Label != "Allow “go test *”, “rm -r build” for this session" {
		t.Errorf("label: %s", g.Label)
	}
	f.expect(Allow, Command, "go test", "cd src && go test -run 'A|B' -count=1 .", "rm -r build")
	f.expect(Ask, Command, "go testx", "go run .", "go test; rm x", "go test $(rm x)", "go test > x", "go test -exec x", "go test ../x",
		"go test -coverprofile=../x", "go test -trace .git/config", "A=b go test", "sudo go test", "cd .. && rm -r build", "rm -r build src", "rm -r src")
	for _, command := range []string{"echo x | python", "rm *", "ls > x", "rm $X", "a; b; c; d", "pushd .. && go vet"} {
		if got := f.command(command); got.Verdict != Ask || got.Grants != nil {
			t.Errorf("%q: %+v", command, got)
		}
	}
	f.SetMode(Plan)
	f.expect(Refuse, Command, "go test")
	f.Policy = f.newSession()
	f.expect(Ask, Command, "go test")
}

func TestProjectRulesAreSharedAndRemovable(t *testing.T) {
	f := setUp(t, "")
	var writers sync.WaitGroup
	for i := range 8 {
		grant := f.command(fmt.Sprint("make t", i)).Grants[1]
		writers.Go(func() {
			if err := f.newSession().Grant(grant); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if rules, err := f.Rules(); len(rules) != 8 || err != nil {
		t.Fatalf("rules: %v, %v", rules, err)
	}
	f.must(f.newSession().RemoveRule(Rule{"make t0", ProjectScope}))
	f.expect(Ask, Command, "make t0")
	f.expect(Allow, Command, "make t1")
	f.dir += "/src"
	f.Policy = f.newSession()
	f.expect(Ask, Command, "make t1")
}

func TestAnUnusableRulesFileGrantsNothingAndIsKept(t *testing.T) {
	for _, text := range []string{`{"version": 1,`, `{"version": 2}`} {
		f := setUp(t, "")
		f.write("../.hermes/hermes-acp/permissions.json", text)
		f.expect(Ask, Command, "make")
		err := f.RememberMode()
		if kept, _ := os.ReadFile(f.store.path()); err == nil || !strings.Contains(err.Error(), f.store.path()) || string(kept) != text {
			t.Errorf("%s: got %v, and the file holds %s", text, err, kept)
		}
	}
}

func TestRejectionSuspendsStandingPermissionsForTheTurn(t *testing.T) {
	f := setUp(t, "command_allowlist: ['touch *']")
	f.grant("gofmt -w x", allowSession)
	f.SetMode(DontAsk)
	f.Rejected(f.effect(Edit, "a.txt"))
	others := []string{"echo new > a.txt", "gofmt -w a.txt", "touch x", "python x.py"}
	f.expect(Ask, Command, others...)
	f.expect(Ask, Edit, "out/project/a.txt")
	f.expect(Allow, Command, "cat a.txt", "gofmt -w src")
	f.expect(Allow, Edit, "src/b.txt")
	f.NewTurn()
	f.expect(Allow, Command, others...)
}

func TestUpstreamSettings(t *testing.T) {
	for _, off := range []string{"off", "false", "'OFF'"} {
		f := setUp(t, "approvals: {mode: "+off+", deny: ['Git push*', '*[!a-z]prod[]x]']}")
		f.expect(Allow, Command, "rm a.txt", "git pull", "deploy myprodx")
		f.expect(Refuse, Command, "git PUSH a/b", "ls; sudo /usr/bin/git pu''sh", "deploy prod]", "reboot")
		f.expect(Ask, Edit, "a.txt")
		f.SetMode(Plan)
		f.expect(Refuse, Command, "rm a.txt")
	}
	f := setUp(t, "approvals: {mode: smart, timeout: 90}\ncommand_allowlist: [make all, 'podman *', recursive delete, find -delete]")
	f.expect(Allow, Command, "make all", "podman ps -a && ls")
	f.expect(Ask, Command, "make", "podman ps; rm x", "podman ps > x", "podman $(x)", "A=b podman ps", "rm -r x", "find -delete")
	if got, unset := Timeout(f.cfg), Timeout(setUp(t, "").cfg); got != 90*time.Second || unset != 0 {
		t.Errorf("timeouts: %v and %v", got, unset)
	}
}

func TestWriteSafeRoot(t *testing.T) {
	f := setUp(t, "")
	var err error
	f.cfg, err = config.Parse(f.home, "", map[string]string{"HERMES_WRITE_SAFE_ROOT": "/none:" + f.dir + "/src"})
	f.must(err)
	f.expect(Ask, Edit, "src/b.txt")
	f.expect(Refuse, Edit, "a.txt")
}

func BenchmarkDecide(b *testing.B) {
	f := setUp(b, "")
	f.grant("go test", allowAlways)
	for name, e := range map[string]Effect{
		"edit": f.effect(Edit, "a.txt"), "cat": f.effect(Command, "cat a.txt"),
		"rule": f.effect(Command, "go test ./..."), "git": f.effect(Command, "git status"),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				f.Decide(f.cfg, e)
			}
		})
	}
	b.Run("first in a session", func(b *testing.B) {
		for b.Loop() {
			f.newSession().Decide(f.cfg, f.effect(Edit, "a.txt"))
		}
	})
}
