//go:build linux

package e2e

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

// sandboxStart opens a session in auto mode, whose user rejects whatever is asked.
func sandboxStart(t *testing.T, options ...acptest.Option) (*acptest.Editor, *acptest.Session) {
	t.Helper()
	e := acptest.Start(t, append(options, acptest.Env("HERMES_ACP_BWRAP="+acptest.Need(t, "bwrap")))...)
	e.AnswerAll(acptest.Deny)
	s := e.NewSession()
	s.SetMode("auto")
	return e, s
}

// sandboxVisibleDir is a scratch folder that the private /tmp does not hide.
func sandboxVisibleDir(t *testing.T) string {
	t.Helper()
	cache, err := os.UserCacheDir()
	acptest.Equal(t, "error", err, nil)
	acptest.Equal(t, "error", os.MkdirAll(cache, 0o700), nil)
	dir, err := os.MkdirTemp(cache, "hermes-acp-test-")
	acptest.Equal(t, "error", err, nil)
	t.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}

func sandboxRefuses(t *testing.T, e *acptest.Editor, s *acptest.Session, command string) {
	t.Helper()
	turn := s.Prompt("Try", scripted.Run(command), scripted.Say("Blocked.")).WantApprovals(0)
	if turn.Call(0).Status != "failed" {
		t.Errorf("%s was not refused: %s", command, e.LastResult())
	}
	acptest.Contains(t, e.LastResult().Field("sandbox"), "outside_sandbox")
}

func TestSandboxRunsUnaskedAndIsRolledBack(t *testing.T) {
	t.Parallel()
	e, s := sandboxStart(t, acptest.Files{"a.txt": "old\n"})
	s.Prompt("Go", scripted.Run("echo new >a.txt && mkdir sub && cd sub && touch b"), scripted.Run("pwd; ls /proc/self/fd | wc -l"), scripted.Say("Done.")).
		WantApprovals(0).WantStatuses("completed", "completed")
	acptest.Equal(t, "directory and descriptors", e.LastResult().Field("output"), e.Path("sub")+"\n4")
	e.WantFile("a.txt", "new\n")
	e.WantNoFile(".git")
	s.Prompt("/rollback 1")
	e.WantFile("a.txt", "old\n")
	e.WantNoFile("sub")
}

func TestSandboxRefusesWritesOutsideAndToGit(t *testing.T) {
	t.Parallel()
	outside := sandboxVisibleDir(t)
	e, s := sandboxStart(t, acptest.Files{"vendor/lib/.git/config": "nested", "tree/.git": "gitdir: ../store", "store/config": "kept apart"})
	e.Symlink(outside, "link")
	acptest.Equal(t, "the folder is visible", terminalResult(e, s, "ls "+outside).Field("exit_code"), "0")
	for _, command := range []string{
		"touch " + outside + "/file", "touch link/file", "touch ../beside", "mkdir -p .git/hooks", "rmdir .git",
		"echo x >vendor/lib/.git/config", "mv vendor moved", "echo x >tree/.git", "echo x >store/config",
	} {
		sandboxRefuses(t, e, s, command)
	}
	e.WantNoFile(filepath.Join(outside, "file"))
	e.WantNoFile(".git")
	e.WantFile("vendor/lib/.git/config", "nested")

	e.Write(".git/config", "top")
	sandboxRefuses(t, e, s, "echo x >.git/config")
	sandboxRefuses(t, e, s, "mv .git other")
	acptest.Equal(t, "reading", terminalResult(e, s, "cat .git/config").Field("output"), "top")
}

func TestSandboxHidesCredentials(t *testing.T) {
	t.Parallel()
	user := sandboxVisibleDir(t)
	hermes := filepath.Join(user, ".hermes")
	w := acptest.NewWorld(t, acptest.Files{".env": "hush", "api/.env.local": "hush", ".env.example": "shown"})
	w.Write(filepath.Join(hermes, "config.yaml"), w.Read(filepath.Join(w.Home, "config.yaml"))+"# hush\n")
	for name, text := range map[string]string{".ssh/id_test": "hush", ".netrc": "hush", "notes": "plain"} {
		w.Write(filepath.Join(user, name), text)
	}
	w.Symlink(os.DevNull, filepath.Join(user, ".bash_history"))
	e := w.Start(acptest.Env("HOME="+user, "HERMES_HOME="+hermes, "DEPLOY_TOKEN=hush", "HERMES_ACP_BWRAP="+acptest.Need(t, "bwrap")))
	s := e.NewSession()
	s.SetMode("auto")
	output := terminalResult(e, s, "true >/dev/null && cat ~/notes .env.example .env api/.env.local ~/.ssh/* ~/.netrc ~/.hermes/*.yaml /proc/*/environ; env").Field("output")
	acptest.Contains(t, output, "plainshown")
	acptest.Lacks(t, output, "hush")
}

func TestSandboxReachesNoServerOutside(t *testing.T) {
	t.Parallel()
	acptest.Need(t, "python3")
	tcp, err := net.Listen("tcp", "127.0.0.1:0")
	acptest.Equal(t, "error", err, nil)
	defer tcp.Close()
	socket := filepath.Join(sandboxVisibleDir(t), "socket")
	unix, err := net.Listen("unix", socket)
	acptest.Equal(t, "error", err, nil)
	defer unix.Close()

	e, s := sandboxStart(t)
	for _, command := range []string{
		"exec 3<>/dev/tcp/" + strings.Replace(tcp.Addr().String(), ":", "/", 1),
		fmt.Sprintf(`python3 -c 'import socket; socket.socket(socket.AF_UNIX).connect("%s")'`, socket),
		`python3 -c 'import socket; socket.socketpair(type=socket.SOCK_DGRAM)'`,
	} {
		sandboxRefuses(t, e, s, command)
		e.Answer(acptest.AllowOnce)
		outside := scripted.Call("terminal", map[string]any{"command": command, "outside_sandbox": true})
		s.Prompt("Outside", outside, scripted.Say("Done.")).WantApprovals(1).WantStatuses("completed")
	}
	own := `python3 -c 'import socket; socket.socketpair(); s = socket.create_server(("127.0.0.1", 0)); socket.create_connection(s.getsockname())'`
	acptest.Equal(t, "its own localhost", terminalResult(e, s, own).Field("exit_code"), "0")
}

func TestSandboxKeepsItsExportsAndTmpToItself(t *testing.T) {
	t.Parallel()
	e, s := sandboxStart(t, acptest.Config("approvals: {mode: off}"))
	terminalResult(e, s, "export INSIDE=yes; cd $(mktemp -d); touch here")
	acptest.Equal(t, "inside", terminalResult(e, s, "echo $INSIDE; ls").Field("output"), "yes\nhere")
	e.Answer(acptest.AllowOnce)
	outside := scripted.Call("terminal", map[string]any{"command": `echo "[$INSIDE]"; pwd`, "outside_sandbox": true})
	s.Prompt("Outside", outside, scripted.Say("Done.")).WantApprovals(1)
	acptest.Equal(t, "outside", e.LastResult().Field("output"), "[]\n"+e.Dir)
}

func TestSandboxConfinesScriptsAndBackgroundCommands(t *testing.T) {
	t.Parallel()
	acptest.Need(t, "python3")
	e, s := sandboxStart(t, acptest.Files{".env": "hush"})
	s.Prompt("Script", scripted.Call("execute_code", map[string]any{"code": `from hermes_tools import terminal
open("made", "w").write(terminal("echo inner")["output"])
open(".env")`}), scripted.Say("Done.")).WantApprovals(0)
	acptest.Contains(t, e.LastResult(), "PermissionError", "outside_sandbox")
	e.WantFile("made", "inner")

	id := backgroundStart(e, s, "read name; touch .git/$name", map[string]any{"pty": true})
	terminalResult(e, s, "true") // Its end must not lift the other's mounts.
	backgroundAct(e, s, "submit", id, map[string]any{"data": "HEAD"})
	acptest.Contains(t, backgroundAct(e, s, "wait", id, nil), "Read-only file system")
	acptest.Equal(t, "approvals", len(s.Messages().Approvals()), 0)
	e.WantNoFile(".git")
}

func TestSandboxLeavesNoProcess(t *testing.T) {
	t.Parallel()
	acptest.Need(t, "flock")
	e, s := sandboxStart(t)
	turn := s.Start("Run", scripted.Run(`setsid flock lock sh -c 'trap "" TERM; touch held; sleep 600' & wait`))
	e.AwaitFile("held")
	s.Cancel()
	turn.WantStop("cancelled")
	acptest.Equal(t, "the lock is free", e.Exec("", "flock", "-w", "20", "lock", "true").Code, 0)
}

func TestAutoIsOfferedOnlyWhereTheSandboxWorks(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Config("approvals: {mode: off}"), acptest.Env("HERMES_ACP_BWRAP="+acptest.Need(t, "bwrap")))
	s := e.NewSession()
	acptest.Contains(t, acptest.Messages{s.AwaitUpdate("config_option_update")}.Output(), `"auto"`)
	s.SetMode("auto")

	// This stand-in exits with success, and confines nothing.
	e = e.Restart(acptest.Env("HERMES_ACP_BWRAP=" + acptest.Need(t, "true")))
	e.AnswerAll(acptest.Deny)
	s = e.NewSession()
	s.Prompt("Run", scripted.Run("touch ran"), scripted.Say("No.")).WantApprovals(1)
	e.WantNoFile("ran")
	acptest.Contains(t, s.Messages().Output(), "Auto mode is off")
	acptest.Contains(t, s.Messages().Updates("current_mode_update").Output(), "default")
	refusal := e.Call("session/set_mode", map[string]any{"sessionId": s.ID, "modeId": "auto"})
	acptest.Contains(t, acptest.Messages{refusal}.Output(), "does not work here")
}
