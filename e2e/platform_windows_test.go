package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

func TestWindowsDemoTakesAnEditBack(t *testing.T) {
	out := acptest.NewWorld(t).Run("demo").Stdout
	acptest.Contains(t, out[strings.LastIndex(out, "> /rollback 1"):], "Helo, {name}", "# typed by hand")
}

func TestWindowsSpellingsOfAPathAreOneFile(t *testing.T) {
	r := startReviewing(t)
	path := r.Path("a.txt")
	for i, spelling := range []string{"A.TXT", `.\a.txt.`, filepath.ToSlash(path), strings.ToLower(path), path[2:], `\\?\` + path} {
		r.session.Prompt("Edit", scripted.Replace(spelling, fmt.Sprintf("line %d.", 8*i+1), "new"), finished).WantApprovals(0).WantStatuses("completed")
	}
	file := r.wantHunksAt(1, 9, 17, 25, 33, 41)
	r.settle("reject", file.Hunks[5].ID, "")
	r.wantHunksAt(1, 9, 17, 25, 33)
	r.session.Prompt("/rollback 6")
	r.WantFile("a.txt", numbered(nil))
	acptest.Equal(t, "files", len(r.Tree(".")), 1)
}

func TestWindowsSpellingsDoNotRevealSecrets(t *testing.T) {
	r := startReviewing(t, acptest.Files{".env": "plum"})
	auth := filepath.Join(r.Home, "auth.json")
	r.Write(auth, "plum")
	for _, spelling := range []string{".ENV", ".env.", ".env ", ".env::$DATA", `\\?\` + auth, `\\.\` + auth, auth + "."} {
		r.session.Prompt("Read", scripted.Read(spelling), finished).WantApprovals(0).WantStatuses("failed")
	}
}

func TestWindowsNewAndDeletedFilesRollBack(t *testing.T) {
	r := startReviewing(t)
	r.AnswerAll("allow_once")
	r.session.Prompt("Change", scripted.Write(`new\deep\b.txt`, "b\n"), scripted.Replace("new/deep/b.txt", "b", "c"),
		scripted.Patch("*** Begin Patch\n*** Delete File: a.txt\n*** End Patch"), finished).WantStatuses("completed", "completed", "completed")
	r.session.Prompt("/rollback 1").WantText("Restored 2 files")
	r.WantNoFile("new")
	r.WantFile("a.txt", numbered(nil))
	r.session.Prompt("/redo")
	r.WantFile(`new\deep\b.txt`, "c\n")
	r.WantNoFile("a.txt")
}

func TestWindowsProcessesSetKeysAtOnce(t *testing.T) {
	w := acptest.NewWorld(t)
	var running []*exec.Cmd
	for i := range 8 {
		running = append(running, w.Spawn("config", "set", fmt.Sprintf("SERVICE%d_API_KEY", i), "value"))
	}
	for _, cmd := range running {
		acptest.Equal(t, "the error of "+cmd.String(), cmd.Wait(), nil)
	}
	acptest.Equal(t, "keys kept", strings.Count(w.Read(filepath.Join(w.Home, ".env")), "_API_KEY="), len(running))
	acptest.Equal(t, "exit code", w.Run("config", "set", "agent.max_turns", "7").Code, 0)
	acptest.Contains(t, w.Read(filepath.Join(w.Home, "config.yaml")), "max_turns: 7", "default: scripted")
}

func TestWindowsWithoutGitBashCommandsSayWhatToInstall(t *testing.T) {
	r := startReviewing(t, acptest.Env("PATH=", "ProgramFiles="+t.TempDir(), "LocalAppData="+t.TempDir()))
	r.AnswerAll("allow_once")
	r.session.Prompt("Run", scripted.Run("echo hi"), finished).WantStatuses("failed")
	acptest.Contains(t, r.LastResult().Field("error"), "Install Git for Windows")
}

func TestWindowsRollbackStopsAtAJunction(t *testing.T) {
	r := startReviewing(t, acptest.Files{"sub/b.txt": "old\n"})
	r.session.Prompt("Edit", scripted.Replace("sub/b.txt", "old", "new"), finished)
	elsewhere := filepath.Join(r.UserHome, "elsewhere")
	acptest.Equal(t, "the error of moving", os.Rename(r.Path("sub"), elsewhere), nil)
	r.Exec("", "cmd", "/c", "mklink", "/J", "sub", elsewhere)
	if !r.Exists("sub") {
		t.Fatal("mklink made no junction")
	}
	r.session.Prompt("/rollback 1").WantText("is now a link")
	r.WantFile(filepath.Join(elsewhere, "b.txt"), "new\n")
}
