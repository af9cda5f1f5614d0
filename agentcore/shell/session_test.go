//go:build unix

package shell

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"hermes-acp/agentcore/config"
)

// useHome gives the test a home folder with these start-up files.
func useHome(t testing.TB, userShell string, files map[string]string) {
	t.Helper()
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(home, ".config"))
	t.Setenv("ZDOTDIR", home)
	t.Setenv("SHELL", userShell)
	for name, text := range files {
		path := filepath.Join(home, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700)); err != nil {
			t.Fatal(err)
		}
	}
}

func open(t testing.TB, yaml string, find func() (string, error), limit time.Duration) *Session {
	t.Helper()
	cfg, err := config.Parse(config.Home{}, yaml, nil)
	if err != nil {
		t.Fatal(err)
	}
	login := newLogin(cfg, find, limit)
	t.Cleanup(login.Close)
	s := NewSession(login, t.TempDir())
	t.Cleanup(s.Close)
	return s
}

func plainSession(t testing.TB) *Session {
	useHome(t, "/bin/sh", nil)
	return open(t, "", findShell, time.Minute)
}

func eachShell(t *testing.T, test func(*testing.T, *Session)) {
	t.Run("default", func(t *testing.T) { test(t, plainSession(t)) })
	t.Run("sh", func(t *testing.T) {
		useHome(t, "/bin/sh", nil)
		test(t, open(t, "", func() (string, error) { return "/bin/sh", nil }, time.Minute))
	})
}

func plan(t testing.TB, s *Session, r Request) *Plan {
	t.Helper()
	p, err := s.Plan(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func run(t testing.TB, s *Session, r Request, once ...string) (string, int) {
	t.Helper()
	var output bytes.Buffer
	exit, err := s.Run(t.Context(), plan(t, s, r), once, Streams{Output: &output})
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(output.String()), exit.Code
}

func expect(t testing.TB, s *Session, command, want string) {
	t.Helper()
	if got, _ := run(t, s, Request{Command: command}); got != want {
		t.Errorf("%.80s printed %q, want %q", command, got, want)
	}
}

func TestStatePersistsHoweverTheCommandEnds(t *testing.T) {
	eachShell(t, func(t *testing.T, s *Session) {
		for ending, want := range map[string]int{
			"true": 0, "false": 1, "exit 3": 3, "set -eu; false; true": 1, "trap 'true' EXIT": 0, "set -aC": 0,
			"exec 3>a 9>b >/dev/null 2>&1": 0, "PATH=/nowhere no-such-program": 127, "true # comment": 0,
		} {
			value := "it's \"odd\"\n$" + ending
			command := "mkdir 'a b'; cd 'a b'; export KEPT='" + strings.ReplaceAll(value, "'", `'\''`) + "'\n" + ending
			dir := filepath.Join(s.dir, "a b")
			if _, code := run(t, s, Request{Command: command}); code != want {
				t.Errorf("%s: exit code %d, want %d", ending, code, want)
			}
			expect(t, s, `pwd; printf %s "$KEPT"`, dir+"\n"+value)
		}
	})
}

func TestEnvChangedFollowsTheExports(t *testing.T) {
	t.Setenv("INHERITED", "1")
	t.Setenv("not.a.name", "1")
	eachShell(t, func(t *testing.T, s *Session) {
		for _, step := range []struct {
			command string
			changed bool
		}{
			{"cd /; LOCAL=1; set -a", false}, {"export NEW=", true}, {"true", true}, {"unset NEW", false},
			{"unset INHERITED", true}, {"export INHERITED=1", false},
		} {
			run(t, s, Request{Command: step.command}, "INHERITED_NOT=1")
			if p := plan(t, s, Request{}); p.EnvChanged != step.changed {
				t.Errorf("after %q, EnvChanged = %v with %v", step.command, p.EnvChanged, s.exports)
			}
		}
	})
}

func TestOneCommandSettingsDoNotPersist(t *testing.T) {
	s := plainSession(t)
	run(t, s, Request{Command: "mkdir sub; export A=kept"})
	got, _ := run(t, s, Request{Command: `echo "$A $B $C $PWD"; cd /`, Dir: "sub", Add: map[string]string{"C": "3"}}, "A=1", "B=2")
	if want := "1 2 3 " + s.root + "/sub"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	expect(t, s, `echo "$A $B$C$PWD"`, "kept "+s.root)
}

func TestWithheldVariablesNeverArrive(t *testing.T) {
	useHome(t, "/bin/sh", map[string]string{".profile": "export KEY=profile"})
	s := open(t, "", findShell, time.Minute)
	r := Request{Command: `echo "[$KEY]"; . ~/.profile`, Withhold: []string{"KEY"}, Add: map[string]string{"KEY": "added"}}
	for range 2 {
		if got, _ := run(t, s, r); got != "[]" {
			t.Errorf("the command saw %s", got)
		}
	}
}

func TestOddCommands(t *testing.T) {
	eachShell(t, func(t *testing.T, s *Session) {
		expect(t, s, "cat; echo $#; echo err >&2", "0\nerr")
		expect(t, s, "wc -c <<'E'\n"+strings.Repeat("x", 299_999)+"\nE\n", "300000")
		expect(t, s, "cd /; exec echo replaced", "replaced")
		expect(t, s, "cd /usr", "")
		expect(t, s, "cd -", s.root)
		if got, code := run(t, s, Request{Command: "echo 'open"}); code != 2 && code != 1 || got == "" {
			t.Errorf("a syntax error gave %d, %q", code, got)
		}
		if _, code := run(t, s, Request{Command: "kill -9 $$"}); code != 137 {
			t.Errorf("a killed shell gave %d", code)
		}
		if got, _ := run(t, s, Request{Command: "set -x; true"}); strings.Contains(got, scriptPrefix) {
			t.Errorf("the trace shows the wrapper: %s", got)
		}
	})
}

func TestDeletedDirectoryRunsNothingOnce(t *testing.T) {
	s := plainSession(t)
	run(t, s, Request{Command: "mkdir gone; cd gone"})
	if err := os.Remove(s.dir); err != nil {
		t.Fatal(err)
	}
	if _, err := s.Plan(t.Context(), Request{Command: "pwd"}); err == nil || !strings.Contains(err.Error(), "no longer exists") {
		t.Errorf("error = %v", err)
	}
	expect(t, s, "pwd", s.root)
}

func alive(t *testing.T, pid string) bool {
	n, err := strconv.Atoi(strings.TrimSpace(pid))
	if err != nil {
		t.Fatal(err)
	}
	return slices.ContainsFunc(processes(), func(p process) bool { return p.pid == n })
}

type writerFunc func([]byte)

func (f writerFunc) Write(p []byte) (int, error) { f(p); return len(p), nil }

func TestProcessesEndWithTheCommandOrTheSession(t *testing.T) {
	const sleeper = `sh -c 'trap "" TERM; echo $$ >pid; exec sleep 600'`
	commands := map[string]string{"same group": sleeper, "own group": "set -m; env -i PATH=/bin " + sleeper}
	if _, err := exec.LookPath("setsid"); err == nil {
		commands["daemon"] = "setsid -f " + sleeper + " >/dev/null 2>&1"
	}
	for name, command := range commands {
		command += " & until [ -s pid ]; do sleep 0.01; done; cat pid"
		t.Run(name+" closed", func(t *testing.T) {
			s := plainSession(t)
			pid, _ := run(t, s, Request{Command: command})
			if !alive(t, pid) {
				t.Fatal("the process ended with its command")
			}
			if s.Close(); alive(t, pid) {
				t.Error("the process outlived the session")
			}
			if _, err := s.Run(t.Context(), plan(t, s, Request{Command: "true"}), nil, Streams{Output: io.Discard}); !errors.Is(err, ErrClosed) {
				t.Errorf("Run after Close: %v", err)
			}
		})
		t.Run(name+" cancelled", func(t *testing.T) {
			s := plainSession(t)
			ctx, cancel := context.WithCancel(t.Context())
			var output string
			_, err := s.Run(ctx, plan(t, s, Request{Command: command + "; sleep 600"}), nil, Streams{Output: writerFunc(func(p []byte) {
				output += string(p)
				cancel()
			})})
			if pid, _, _ := strings.Cut(output, "\n"); !errors.Is(err, context.Canceled) || alive(t, pid) {
				t.Errorf("error %v, and process %s should be gone", err, pid)
			}
		})
	}
}

func TestFloodInTheBackgroundDoesNotHoldTheCommand(t *testing.T) {
	s := plainSession(t)
	if _, err := s.Run(t.Context(), plan(t, s, Request{Command: "yes &"}), nil, Streams{Output: io.Discard}); err != nil {
		t.Fatal(err)
	}
}

func TestFenceIsFoundWhereverReadsSplit(t *testing.T) {
	var got bytes.Buffer
	CopyUntil(&got, iotest.OneByteReader(strings.NewReader("a\x00EN\x00\x00ENDlate")), []byte("\x00END"))
	if got.String() != "a\x00EN\x00" {
		t.Errorf("copied %q", got.String())
	}
}

func BenchmarkEcho(b *testing.B) {
	s := plainSession(b)
	run(b, s, Request{Command: "true"})
	for b.Loop() {
		expect(b, s, "echo hi", "hi")
	}
}
