//go:build journey

package journeys

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"testing"
	"time"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

func TestSandboxRunsTestSuites(t *testing.T) {
	for name, suite := range map[string]struct {
		files         acptest.Files
		command, want string
	}{
		"go": {acptest.Files{
			"go.mod":  "module example\n\ngo 1.22\n",
			"main.go": "package main\n\nfunc main() {}\n",
			"a_test.go": `package main

import ("os"; "testing")

func TestTempDir(t *testing.T) {
	if err := os.WriteFile(t.TempDir()+"/a", nil, 0o600); err != nil { t.Fatal(err) }
}`}, "go build && go test -v ./...", "--- PASS: TestTempDir"},
		"npm": {acptest.Files{
			"package.json": `{"scripts": {"test": "node --test"}}`,
			"a.test.js": `require("node:test")("serves", async () => {
  const server = require("node:http").createServer((_, reply) => reply.end("hi"));
  await new Promise((ready) => server.listen(0, "127.0.0.1", ready));
  require("node:assert").equal(await (await fetch("http://127.0.0.1:" + server.address().port)).text(), "hi");
  server.close();
});`}, "npm test", "pass 1"},
		"pytest": {acptest.Files{
			"test_a.py": "import asyncio\n\ndef test_tmp(tmp_path):\n    asyncio.run(asyncio.sleep(0))\n    assert (tmp_path / 'a').write_text('a') == 1\n",
		}, "pytest", "1 passed"},
	} {
		t.Run(name, func(t *testing.T) {
			e := acptest.Start(t, suite.files, acptest.Env("HERMES_ACP_BWRAP="+acptest.Need(t, "bwrap")))
			s := e.NewSession()
			s.SetMode("auto")
			turn := s.Start("Test it", scripted.Call("terminal", map[string]any{"command": suite.command, "timeout": 600}), scripted.Say("Green."))
			for !turn.Done() { // A cold build cache can outlast one wait.
				time.Sleep(100 * time.Millisecond)
			}
			turn.WantApprovals(0)
			acptest.Contains(t, e.LastResult(), suite.want, `"exit_code":0`)
		})
	}
}

// startSSHServer runs sshd on loopback with throwaway keys. It returns the settings that
// reach it, and a PATH whose ssh reads none of the user's own configuration.
func startSSHServer(t *testing.T, w *acptest.World) (settings, path string) {
	t.Helper()
	file := func(name string) string { return filepath.Join(w.UserHome, name) }
	for _, key := range []string{"host", "my key"} {
		acptest.Equal(t, "ssh-keygen", w.Exec("", "ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", file(key)).Code, 0)
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	acptest.Equal(t, "error", err, nil)
	address := free.Addr().(*net.TCPAddr)
	free.Close()
	w.Write(file("sshd_config"), fmt.Sprintf("ListenAddress %s\nHostKey %s\nAuthorizedKeysFile %q\nSetEnv HOME=%s\n"+
		"StrictModes no\nUsePAM no\nPasswordAuthentication no\nPermitUserRC no\nPidFile none\n", address, file("host"), file("my key.pub"), w.UserHome))
	w.Write(file("known_hosts"), fmt.Sprintf("[127.0.0.1]:%d %s", address.Port, w.Read(file("host.pub"))))
	w.Write(file("bin/ssh"), fmt.Sprintf("#!/bin/sh\nexec %s -F none -o IdentitiesOnly=yes -o UserKnownHostsFile=%s \"$@\"\n", acptest.Need(t, "ssh"), file("known_hosts")))
	w.Chmod(file("bin/ssh"), 0o755)

	server := exec.Command("/usr/sbin/sshd", "-D", "-E", file("sshd.log"), "-f", file("sshd_config"))
	acptest.Equal(t, "error", server.Start(), nil)
	t.Cleanup(func() {
		_ = server.Process.Kill()
		if _ = server.Wait(); t.Failed() {
			t.Log(w.Read(file("sshd.log")))
		}
	})
	acptest.Await(t, "sshd", func() bool {
		log, _ := os.ReadFile(file("sshd.log"))
		return bytes.Contains(log, []byte("Server listening"))
	})
	me, err := user.Current()
	acptest.Equal(t, "error", err, nil)
	return fmt.Sprintf("terminal: {backend: ssh, ssh_host: 127.0.0.1, ssh_port: %d, ssh_user: %s, ssh_key: ~/my key}\n", address.Port, me.Username),
		"PATH=" + file("bin") + ":" + os.Getenv("PATH")
}

func TestSSHBackend(t *testing.T) {
	w := acptest.NewWorld(t)
	settings, path := startSSHServer(t, w)
	w.WriteConfig(w.Read(filepath.Join(w.Home, "config.yaml")) + settings)
	acptest.CheckRemoteBackend(t, w.Start(acptest.Env(path)))

	w.Write(filepath.Join(w.UserHome, "known_hosts"), "")
	e := w.Start(acptest.Env(path))
	s := e.NewSession()
	s.SetMode("default")
	s.Prompt("Run", scripted.Run("touch "+e.Path("ran")), scripted.Say("No."))
	acptest.Contains(t, e.LastResult().Field("error"), "Host key verification failed")
	e.WantNoFile("ran")
}
