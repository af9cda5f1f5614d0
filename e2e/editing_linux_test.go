package e2e

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

// A limit on file size fails a write halfway, as a full disk does, and needs no root.
func TestFE11_AFullDiskLeavesTheOldContent(t *testing.T) {
	t.Parallel()
	const limit = 2 << 20
	text := strings.Repeat("x\n", 4000)
	files := acptest.Files{"plain": text, "linked": text}
	e := acptest.Start(t, files)
	if err := os.Link(e.Path("linked"), e.Path("twin")); err != nil {
		t.Fatal(err)
	}
	files["twin"] = text
	s := e.NewSession()
	if err := unix.Prlimit(e.Pid(), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: limit, Max: limit}, nil); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"plain", "linked"} {
		callTool(s, "failed", scripted.Call("patch", map[string]any{"path": name, "old_string": "x", "new_string": strings.Repeat("y", 600), "replace_all": true}))
		acptest.Contains(t, e.LastResult().Field("error"), name+" could not be written", "file too large")
		acptest.Equal(t, "the files", e.Tree("."), files)
	}
}

func TestPipesAreNeverOpened(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Buffers())
	if err := unix.Mkfifo(e.Path("pipe"), 0o600); err != nil {
		t.Fatal(err)
	}
	s := e.NewSession()
	for _, call := range []scripted.Step{scripted.Read("pipe"), scripted.Write("pipe", "x"), scripted.Replace("pipe", "a", "b")} {
		callTool(s, "failed", call)
		acptest.Contains(t, e.LastResult(), "not a regular file")
	}
}
