package e2e

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

func startCheckpointed(t *testing.T, options ...acptest.Option) (*acptest.Editor, *acptest.Session) {
	t.Parallel()
	e := acptest.Start(t, append(options, acptest.Files{"a.txt": "old\n", "b.txt": "old\n"})...)
	e.AnswerAll("allow_once")
	return e, e.NewSession()
}

func replaceOld(s *acptest.Session, name string) {
	s.Prompt("Change "+name, scripted.Replace(name, "old", "new"), scripted.Say("Done.")).WantStatuses("completed")
}

func TestCP2_OtherFilesStayAsTheUserLeftThem(t *testing.T) {
	e, s := startCheckpointed(t)
	replaceOld(s, "a.txt")
	e.Write("b.txt", "mine\n")
	e.Write("notes.md", "notes\n")
	s.Prompt("/rollback 1")
	e.WantFile("a.txt", "old\n")
	e.WantFile("b.txt", "mine\n")
	e.WantFile("notes.md", "notes\n")
}

func TestCP4_SessionsUndoOnlyTheirOwnChanges(t *testing.T) {
	e, s := startCheckpointed(t)
	replaceOld(s, "a.txt")
	replaceOld(e.NewSession(), "b.txt")
	e.NewSession().Prompt("/rollback").WantText("nothing to undo")
	e.WantFile("a.txt", "new\n")
	s.Prompt("/rollback 1")
	e.WantFile("a.txt", "old\n")
	e.WantFile("b.txt", "new\n")
}

func TestCP6_GitFolderIsUntouched(t *testing.T) {
	e, s := startCheckpointed(t)
	e.Git("init")
	e.Git("add", ".")
	e.Git("commit", "-m", "first")
	e.Write("b.txt", "stashed\n")
	e.Git("stash")
	e.Write("b.txt", "staged\n")
	e.Git("add", "b.txt")
	e.Write("b.txt", "unstaged\n")
	before := e.Tree(".git")
	replaceOld(s, "a.txt")
	s.Prompt("/rollback 1")
	e.WantFile("a.txt", "old\n")
	if len(before) == 0 || !maps.Equal(before, e.Tree(".git")) {
		t.Error(".git changed")
	}
}

func TestCP8_FirstTurnRollsBackWithoutGit(t *testing.T) {
	e, s := startCheckpointed(t, acptest.Env("PATH="+t.TempDir()))
	s.Prompt("Create it", scripted.Write("new/dir/c.txt", "c\n"), scripted.Say("Done.")).WantStatuses("completed")
	s.Prompt("/rollback 1")
	e.WantNoFile("new")
}

func TestCP11_IgnoredFileIsRestored(t *testing.T) {
	e, s := startCheckpointed(t)
	e.Write(".gitignore", "a.txt\n")
	replaceOld(s, "a.txt")
	s.Prompt("/rollback 1")
	e.WantFile("a.txt", "old\n")
}

func TestCP18_RolledBackTurnsStayGoneAfterARestart(t *testing.T) {
	e, s := startCheckpointed(t)
	s.Prompt("Hello", scripted.Say("Hi."))
	replaceOld(s, "a.txt")
	replaceOld(s, "b.txt")
	s.Prompt("/rollback 2")
	e = e.Restart()
	e.Load(s.ID).Prompt("Next", scripted.Say("Yes."))
	if got := e.LastRequest().Texts("user"); len(got) != 2 || strings.Contains(strings.Join(got, " "), "Change ") {
		t.Errorf("the model was sent %q", got)
	}
	e.WantFile("a.txt", "old\n")
	e.WantFile("b.txt", "old\n")
}

func TestRollbackListsAndPreviewsWithoutWriting(t *testing.T) {
	e, s := startCheckpointed(t)
	replaceOld(s, "a.txt")
	s.Prompt("/rollback").WantText("`a.txt` +1 −1")
	diffs := s.Prompt("/rollback diff 1").Call(0).Diffs
	if !slices.Equal(diffs, []acptest.Diff{{Path: e.Path("a.txt"), Old: "new\n", New: "old\n"}}) {
		t.Errorf("the preview shows %+v", diffs)
	}
	e.WantFile("a.txt", "new\n")
}

func TestRollbackConflictNeedsForceAndCanBeRedone(t *testing.T) {
	e, s := startCheckpointed(t)
	replaceOld(s, "a.txt")
	e.Write("a.txt", "mine\r\n")
	s.Prompt("/rollback 1").WantText("Left alone", "/rollback 1 --force")
	e.WantFile("a.txt", "mine\r\n")
	s.Prompt("/rollback 1 --force")
	e.WantFile("a.txt", "old\n")
	s.Prompt("/redo").WantText("1 turn back")
	e.WantFile("a.txt", "mine\r\n")
}
