//go:build unix

package e2e

import (
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
	"hermes-acp/internal/sqlitedb"
)

const scanSmallLimit = "checkpoints:\n  max_file_size_mb: 1\n"

func scanStart(t *testing.T, options ...acptest.Option) *acptest.Editor {
	t.Parallel()
	return acptest.Start(t, append([]acptest.Option{acptest.Files{"a.txt": "a\n", "b.txt": "b\n"}}, options...)...)
}

func scanRun(s *acptest.Session, command string) *acptest.Turn {
	return s.Prompt("Run it", scripted.Run(command), scripted.Say("Done.")).WantStatuses("completed")
}

// scanHold starts a command that does its work, and then waits until release is called.
func scanHold(t *testing.T, e *acptest.Editor, s *acptest.Session, work string) (release func()) {
	gate := t.TempDir()
	turn := s.Start("Run it", scripted.Run(fmt.Sprintf("%s; touch %[2]s/begun; while [ -e %[2]s/begun ]; do sleep 0.02; done", work, gate)))
	e.AwaitFile(gate + "/begun")
	return func() {
		e.Model.Script(scripted.Say("Done."))
		scanMust(t, os.Remove(gate+"/begun"))
		turn.WantStop("end_turn")
	}
}

func scanMust(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func scanCommit(e *acptest.Editor, dir string) {
	e.Git("-C", dir, "init", "-b", "main")
	e.Git("-C", dir, "add", ".")
	e.Git("-C", dir, "commit", "-m", "first")
}

// scanPicture describes everything under dir: kinds, modes, bytes and link targets.
func scanPicture(t *testing.T, dir string) map[string]string {
	picture := map[string]string{}
	scanMust(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		content, _ := os.Readlink(path)
		if info.Mode().IsRegular() {
			data, _ := os.ReadFile(path)
			content = string(data)
		}
		picture[path] = info.Mode().String() + " " + content
		return nil
	}))
	return picture
}

func TestCP1_ShellChangesAreShownAndUndone(t *testing.T) {
	e := scanStart(t, acptest.Files{"gen.sh": "echo B > b.txt; chmod 600 b.txt; echo c > c.txt\n"})
	e.Chmod("a.txt", 0o750)
	before, s := scanPicture(t, e.Dir), e.NewSession()
	call := scanRun(s, "rm a.txt && sh gen.sh").Call(0)
	acptest.Equal(t, "diffs", call.Diffs, []acptest.Diff{
		{Path: e.Path("a.txt"), Old: "a\n"}, {Path: e.Path("b.txt"), Old: "b\n", New: "B\n"}, {Path: e.Path("c.txt"), New: "c\n", Created: true},
	})
	acptest.Contains(t, e.LastResult().Field("note"), "Created: c.txt", "Changed: b.txt", "Deleted: a.txt")
	after := scanPicture(t, e.Dir)
	s.Prompt("/rollback 1")
	acptest.Equal(t, "project", scanPicture(t, e.Dir), before)
	s.Prompt("/redo")
	acptest.Equal(t, "project", scanPicture(t, e.Dir), after)
}

func TestScanRemovedProjectComesBack(t *testing.T) {
	e := scanStart(t, acptest.Files{"src/deep/x.go": "x\r\n", "logo.png": "\x89\x00\xff", "empty": "", ".gitignore": ".env\n", ".env": "K=1\n"})
	e.Symlink("src/deep", "link")
	e.Chmod("src/deep/x.go", 0o444)
	scanMust(t, os.Mkdir(e.Path("hollow"), 0o710))
	before := scanPicture(t, e.Dir)
	scanCommit(e, ".")
	s := e.NewSession()
	acptest.Contains(t, scanRun(s, "cd / && rm -rf "+e.Dir).Call(0).Text, "not covered", ".git")
	e.WantNoFile(e.Dir)
	s.Prompt("/rollback 1")
	acptest.Equal(t, "project", scanPicture(t, e.Dir), before)
}

func TestCP7_NestedRepositoryIsAnOrdinaryFolder(t *testing.T) {
	e := scanStart(t, acptest.Files{"lib/x.c": "old\n"})
	scanCommit(e, "lib")
	scanCommit(e, ".")
	before, s := scanPicture(t, e.Dir), e.NewSession()
	scanRun(s, "echo new > lib/x.c")
	s.Prompt("/rollback 1")
	acptest.Equal(t, "project", scanPicture(t, e.Dir), before)

	scanHold(t, e, s, "echo new > lib/x.c")
	e.Kill()
	e.Restart().Load(s.ID).Prompt("/rollback 1")
	acptest.Equal(t, "project", scanPicture(t, e.Dir), before)
}

func TestCP9_GitSettingsHaveNoSay(t *testing.T) {
	other := t.TempDir()
	e := scanStart(t, acptest.Files{"dos.txt": "one\r\ntwo\n"}, acptest.Env("GIT_DIR="+other+"/.git", "GIT_INDEX_FILE="+other+"/index"))
	e.Git("init", other)
	e.Write(e.UserHome+"/.gitconfig", fmt.Sprintf("[core]\nautocrlf = true\nhooksPath = %[1]s\nfsmonitor = %[1]s/pre-commit\n"+
		"[commit]\ngpgSign = true\n[gpg]\nprogram = %[1]s/pre-commit\n", other))
	e.Write(other+"/pre-commit", "#!/bin/sh\ntouch "+other+"/ran\n")
	e.Chmod(other+"/pre-commit", 0o755)
	before, s := scanPicture(t, other), e.NewSession()
	scanRun(s, "echo three > dos.txt")
	s.Prompt("/rollback 1")
	e.WantFile("dos.txt", "one\r\ntwo\n")
	acptest.Equal(t, "other repository", scanPicture(t, other), before)
}

func TestCP10_OversizedFileIsNamedAndKept(t *testing.T) {
	data := strings.Repeat("1,2\n", 300_000)
	e := scanStart(t, acptest.Config(scanSmallLimit), acptest.Files{"data.csv": data})
	s := e.NewSession()
	turn := scanRun(s, "echo 3,4 >> data.csv").WantText("data.csv (over the size limit)")
	acptest.Contains(t, turn.Call(0).Text, "not covered", "data.csv")
	s.Prompt("/rollback 1").WantText("data.csv", "size limit")
	acptest.Equal(t, "size", len(e.Read("data.csv")), len(data)+4)
}

func TestCP12_PipesSocketsAndUnreadableFilesAreSkipped(t *testing.T) {
	e := scanStart(t, acptest.Files{"locked": "x"})
	e.Chmod("locked", 0)
	scanMust(t, syscall.Mkfifo(e.Path("pipe"), 0o600))
	short, err := os.MkdirTemp("", "s") // a socket's path has little room
	scanMust(t, err)
	defer func() { _ = os.RemoveAll(short) }()
	listener, err := net.Listen("unix", short+"/s")
	scanMust(t, err)
	defer listener.Close()
	scanMust(t, os.Rename(short+"/s", e.Path("socket")))
	s := e.NewSession()
	turn := scanRun(s, "echo new > a.txt").WantText("pipe, socket")
	if os.Getuid() != 0 {
		turn.WantText("locked (unreadable)")
	}
	s.Prompt("/rollback 1")
	e.WantFile("a.txt", "a\n")
	acptest.Equal(t, "pipe", e.Mode("pipe").Type(), fs.ModeNamedPipe)
}

func TestCP13_HomeFolderIsCoveredOneLevelDeep(t *testing.T) {
	e := scanStart(t)
	for _, name := range []string{"notes.txt", "Documents/plan.txt", ".netrc"} {
		e.Write(filepath.Join(e.UserHome, name), "old\n")
	}
	s := e.NewSessionIn(e.UserHome)
	turn := s.Prompt("Go", scripted.Run("echo new | tee notes.txt"), scripted.Replace("Documents/plan.txt", "old", "new"), scripted.Say("Done."))
	turn.WantStatuses("completed", "completed").WantText("only part of this workspace", "Documents", ".netrc (private)")
	s.Prompt("/rollback 1")
	e.WantFile(e.UserHome+"/notes.txt", "old\n")
	e.WantFile(e.UserHome+"/Documents/plan.txt", "old\n")
}

func TestCP19_SubfolderSessionStaysInItsFolder(t *testing.T) {
	e := scanStart(t, acptest.Files{"web/x": "old\n", "web/y": "old\n", "api/z": "old\n"})
	scanCommit(e, ".")
	s := e.NewSessionIn(e.Path("web"))
	release := scanHold(t, e, s, "echo new | tee x y")
	e.Write("api/z", "mine\n")
	release()
	before := scanPicture(t, e.Dir)
	acptest.Lacks(t, s.Prompt("/rollback diff 1").Messages().Output(), "api/z")
	acptest.Equal(t, "project", scanPicture(t, e.Dir), before)
	s.Prompt("/rollback 1 x")
	e.WantFile("web/x", "old\n")
	e.WantFile("web/y", "new\n")
	e.WantFile("api/z", "mine\n")
}

func TestCP20_LinkIsReplacedNotFollowed(t *testing.T) {
	e, outside := scanStart(t), t.TempDir()+"/outside"
	e.Write(outside, "outside\n")
	s := e.NewSession()
	scanRun(s, "ln -sf "+outside+" a.txt")
	s.Prompt("/rollback 1")
	acptest.Equal(t, "is a file", e.Mode("a.txt").IsRegular(), true)
	e.WantFile("a.txt", "a\n")
	e.WantFile(outside, "outside\n")
}

func TestCP21_WhatWasRenamedUnsavedSurvives(t *testing.T) {
	e := scanStart(t, acptest.Config(scanSmallLimit), acptest.Files{"big": strings.Repeat("x", 2<<20), ".gitignore": "cache/\n", "cache/x": "x\n"})
	s := e.NewSession()
	scanRun(s, "mv big bigger && mv cache kept")
	s.Prompt("/rollback 1 --files")
	s.Prompt("/rollback 1 --force")
	acptest.Equal(t, "size", len(e.Read("bigger")), 2<<20)
	e.WantFile("kept/x", "x\n")
}

func TestCP23_BranchSwitchIsNotUndoneUnasked(t *testing.T) {
	e := scanStart(t)
	scanCommit(e, ".")
	e.Git("checkout", "-b", "other")
	e.Write("a.txt", "other\n")
	e.Git("commit", "-am", "second")
	e.Git("checkout", "main")
	s := e.NewSession()
	scanRun(s, "git checkout other")
	acptest.Lacks(t, s.Prompt("/review").Text(), "a.txt")
	s.Prompt("/rollback 1").WantText("No file was changed", "moved the branch")
	e.WantFile("a.txt", "other\n")
}

func TestCP24_OthersWritesAreNotTheCommands(t *testing.T) {
	e := scanStart(t, acptest.Files{"y": "old\n", "z": "old\n"})
	s := e.NewSession()
	release := scanHold(t, e, s, "echo new > a.txt")
	e.Start().NewSession().Prompt("Edit", scripted.Replace("y", "old", "new"), scripted.Say("Done.")).WantStatuses("completed")
	e.Write("z", "mine\n")
	e.Notify("_hermes/saved", map[string]any{"path": e.Path("z")})
	db, err := sqlitedb.Open(t.Context(), e.Home+"/hermes-acp/checkpoints/records.db")
	scanMust(t, err)
	defer db.Close()
	acptest.Await(t, "the report to arrive", func() (arrived bool) {
		scanMust(t, db.Read(t.Context(), func(tx *sqlitedb.Tx) error { return tx.QueryRow(`SELECT EXISTS (SELECT 1 FROM saves)`).Scan(&arrived) }))
		return arrived
	})
	release()
	s.Prompt("/rollback 1")
	e.WantFile("a.txt", "a\n")
	e.WantFile("y", "new\n")
	e.WantFile("z", "mine\n")
}

func TestCP25_KilledCommandIsStillRecorded(t *testing.T) {
	e := scanStart(t, acptest.Files{"src/main.go": "package main\n"})
	s := e.NewSession()
	scanHold(t, e, s, "rm -rf src")
	e.Kill()
	e.Restart().Load(s.ID).Prompt("/rollback 1")
	e.WantFile("src/main.go", "package main\n")
}

func TestCP26_SecretsAreRestoredButNeverShown(t *testing.T) {
	e := scanStart(t, acptest.Files{".env": "WORD=plumtree\n"})
	s := e.NewSession()
	scanRun(s, "tr a-z A-Z < .env > t && mv t .env && cp .env copy.txt")
	s.Prompt("/rollback diff 1 .env")
	s.Prompt("/rollback 1")
	e.WantFile(".env", "WORD=plumtree\n")
	acptest.Lacks(t, e.Messages().Output()+string(e.LastResult()), "plumtree", "PLUMTREE")
}

func TestPI11_CommandIsCoveredInEveryRoot(t *testing.T) {
	e, second := scanStart(t), t.TempDir()
	e.Write(second+"/c.txt", "c\n")
	s := e.NewSessionIn(e.Dir, second)
	acptest.Equal(t, "diffs", len(scanRun(s, "echo new | tee a.txt "+second+"/c.txt").Call(0).Diffs), 2)
	s.Prompt("/rollback 1")
	e.WantFile("a.txt", "a\n")
	e.WantFile(second+"/c.txt", "c\n")
}

func TestScanCommandDoesNotRunUnsaved(t *testing.T) {
	e := scanStart(t)
	e.Write(e.Home+"/hermes-acp/checkpoints/packs", "a file where a folder belongs")
	turn := e.NewSession().Prompt("Go", scripted.Run("rm a.txt"), scripted.Say("It failed.")).WantStatuses("failed")
	acptest.Contains(t, turn.Call(0).Text, "Not run", "no checkpoint could be saved")
	e.WantFile("a.txt", "a\n")
}
