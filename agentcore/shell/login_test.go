//go:build unix

package shell

import (
	"os"
	"os/exec"
	"testing"
	"time"
)

func needShell(t *testing.T, name string) string {
	path, err := exec.LookPath(name)
	if err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestLoginReadsEachShellsOwnFiles(t *testing.T) {
	for name, files := range map[string]map[string]string{
		"sh":   {".profile": "echo BANNER=1; read answer; export A=login B=rc"},
		"bash": {".bash_profile": "export A=login", ".bashrc": "case $- in *i*) ;; *) return;; esac\necho BANNER=1; read -p sure?; export B=rc"},
		"zsh":  {".zprofile": "export A=login", ".zshrc": "echo BANNER=1; read answer; export B=rc"},
		"fish": {".config/fish/config.fish": "echo BANNER=1; status is-login; and set -x A login; status is-interactive; and set -x B rc"},
	} {
		t.Run(name, func(t *testing.T) {
			useHome(t, needShell(t, name), files)
			s := open(t, "", findShell, time.Minute)
			expect(t, s, "echo $A $B $BANNER", "login rc")
			if p := plan(t, s, Request{}); p.EnvChanged || p.Caveat != "" {
				t.Errorf("EnvChanged = %v (%v), Caveat = %q", p.EnvChanged, s.exports, p.Caveat)
			}
		})
	}
}

func TestLoginSettings(t *testing.T) {
	useHome(t, needShell(t, "bash"), map[string]string{".profile": "export A=login", ".bashrc": "export B=rc", "my init": "export C=init"})
	for yaml, want := range map[string]string{
		"terminal: {auto_source_bashrc: false}":                  "login",
		"terminal: {shell_init_files: [~/missing, '~/my init']}": "login init",
	} {
		expect(t, open(t, yaml, findShell, time.Minute), "echo $A $B $C", want)
	}
}

func TestLoginSurvivesBrokenStartUpFiles(t *testing.T) {
	t.Setenv("A", "inherited")
	for _, c := range []struct {
		file, text, want string
		limit            time.Duration
	}{
		{".bashrc", "exec sh", "login", time.Minute},
		{".bashrc", "exit", "login", time.Minute},
		{".bash_profile", "sleep 600", "inherited", 100 * time.Millisecond},
	} {
		useHome(t, needShell(t, "bash"), map[string]string{".profile": "export A=login", c.file: c.text})
		s := open(t, "", findShell, c.limit)
		expect(t, s, "echo $A", c.want)
		if plan(t, s, Request{}).Caveat == "" {
			t.Errorf("%s: no caveat", c.text)
		}
	}
}

func TestMergePaths(t *testing.T) {
	got := mergePaths("/nvm:/usr/bin:/bin", "/venv:.:/usr/bin:/snap:/bin")
	if want := "/venv:/nvm:/usr/bin:/bin:/snap"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
