package e2e

import (
	"testing"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

func TestSearchFindsTextWithoutAsking(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Files{
		"a.txt": "one\r\nkey here\r\n", "wide.txt": "\xff\xfek\x00e\x00y\x00",
		".gitignore": "*.log\n", "a.log": "key", ".env": "key", "image.png": "key\x00",
	})
	turn := e.NewSession().Prompt("Find it", scripted.Call("search_files", map[string]any{"pattern": "key"}), scripted.Say("Done."))
	turn.WantApprovals(0).WantStatuses("completed")
	acptest.Equal(t, "matches", e.LastResult().Field("matches"),
		`[{"path":"a.txt","line":2,"content":"key here"},{"path":"wide.txt","line":1,"content":"key"}]`)
	acptest.Contains(t, turn.Call(0).Text, "a.txt:2: key here")
}

func TestSearchLeavesTheProjectOnlyWithApproval(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	e.Write(e.UserHome+"/notes/a.txt", "key outside")
	e.Symlink(e.UserHome+"/notes", "folder")
	e.Symlink(e.UserHome+"/notes/a.txt", "file")
	s := e.NewSession()
	searchIn := func(path string) *acptest.Turn {
		return s.Prompt("Find it", scripted.Call("search_files", map[string]any{"pattern": "key", "path": path}), scripted.Say("Done."))
	}
	searchIn(".").WantApprovals(0)
	acptest.Equal(t, "total", e.LastResult().Field("total_count"), "0")
	searchIn("folder").WantApprovals(1)
	acptest.Contains(t, e.LastResult(), "key outside")
}
