//go:build unix

package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

// attempt is a turn in which the model makes these calls, one after another.
func attempt(s *acptest.Session, calls ...scripted.Step) *acptest.Turn {
	return s.Prompt("Go ahead", append(calls, scripted.Say("Done."))...)
}

// onlyApproval returns the turn's one approval.
func onlyApproval(t *testing.T, turn *acptest.Turn) acptest.Approval {
	t.Helper()
	approvals := turn.Approvals()
	if len(approvals) != 1 {
		t.Fatalf("the user was asked %d times, want once", len(approvals))
	}
	return approvals[0]
}

func TestAP1_AnApprovalOutlastsTheCommandTimeout(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Config("terminal:\n  timeout: 1\n"))
	e.Answer(acptest.Hold)
	turn := e.NewSession().Start("Write it", scripted.Write("a.txt", "new\n"), scripted.Say("Done."))
	held := turn.AwaitApproval()
	time.Sleep(1500 * time.Millisecond) // the user reads the diff
	e.WantNoFile("a.txt")
	held.Choose(acptest.AllowOnce)
	turn.WantStop("end_turn").WantStatuses("completed")
	e.WantFile("a.txt", "new\n")
}

func TestAP1_AConfiguredLimitIsATimeoutNotARefusal(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Config("approvals:\n  timeout: 1\n"))
	e.Answer(acptest.Hold)
	s := e.NewSession()
	turn := s.Start("Write it", scripted.Write("a.txt", "new\n"), scripted.Say("Done."))
	held := turn.AwaitApproval()
	turn.WantStop("end_turn").WantStatuses("failed")
	acptest.Contains(t, e.LastResult(), "timed out")
	acptest.Lacks(t, e.LastResult(), "rejected", "denied")

	held.Choose(acptest.AllowOnce) // too late
	attempt(s)
	e.WantNoFile("a.txt")
}

func TestAP2_TheRequestCarriesTheDiffOrTheCommand(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Files{"a.txt": "old\n"})
	s := e.NewSession()

	turn := attempt(s, scripted.Replace("a.txt", "old", "new"))
	asked := onlyApproval(t, turn).Call
	acptest.Equal(t, "id", asked.ID, turn.Call(0).ID)
	acptest.Equal(t, "diffs", asked.Diffs, []acptest.Diff{{Path: e.Path("a.txt"), Old: "old\n", New: "new\n"}})

	command := fmt.Sprintf("echo %0300d > b.txt\ntouch the-end", 0)
	turn = attempt(s, scripted.Run(command))
	asked = onlyApproval(t, turn).Call
	acptest.Equal(t, "id", asked.ID, turn.Call(0).ID)
	acptest.Contains(t, asked.Text, command)
}

func TestAP3_EveryPartOfACommandIsJudged(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Files{"x": "kept\n"})
	e.Git("init")
	e.AnswerAll(acptest.Deny)
	s := e.NewSession()
	for _, tail := range []string{" && rm x", "; rm x", "\nrm x", " $(rm x)", " > x"} {
		attempt(s, scripted.Run("git status"+tail)).WantApprovals(1).WantStatuses("failed")
		e.WantFile("x", "kept\n")
	}
	attempt(s, scripted.Run("git status --short && ls | wc -l; cat x")).WantApprovals(0).WantStatuses("completed")
	acptest.Contains(t, e.LastResult(), "?? x", "kept")
}

func TestAP4_AlwaysStoresOnlyWhatItShowed(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Files{"build/out": "", "src/main.c": "kept\n"})
	e.Git("init")
	e.Answer(acptest.AllowAlways)
	turn := attempt(e.NewSession(), scripted.Run("git status && rm -r build"))
	acptest.Equal(t, "label", onlyApproval(t, turn).Option(acptest.AllowAlways), "Always allow “rm -r build” in this project")

	e = e.Restart()
	e.AnswerAll(acptest.Deny)
	s := e.NewSession()
	attempt(s, scripted.Run("rm -r src"), scripted.Run("rm -r build src")).WantApprovals(2)
	e.WantFile("src/main.c", "kept\n")
	e.Write("build/out", "")
	attempt(s, scripted.Run("rm -r build")).WantApprovals(0)
	e.WantNoFile("build")
}

func TestAP5_ARejectedEditCannotComeBackAsACommand(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"manual", "off"} {
		e := acptest.Start(t, acptest.Files{"a.txt": "old\n"}, acptest.Config("approvals:\n  mode: "+mode+"\n"))
		e.Answer(acptest.Deny, acptest.Hold)
		turn := e.NewSession().Start("Change it",
			scripted.Replace("a.txt", "old", "new"), scripted.Run("echo new > a.txt"), scripted.Say("Done."))
		held := turn.AwaitApproval()
		e.WantFile("a.txt", "old\n")
		held.Choose(acptest.AllowOnce)
		turn.WantStop("end_turn").WantStatuses("failed", "completed")
		e.WantFile("a.txt", "new\n")
	}
}

func TestAP6_EveryEditingToolAsksAndShowsEveryFile(t *testing.T) {
	t.Parallel()
	files := acptest.Files{"a.txt": "a\n", "b.txt": "b\n"}
	e := acptest.Start(t, files)
	e.AnswerAll(acptest.Deny)
	s := e.NewSession()
	patch := func(body string) scripted.Step { return scripted.Patch("*** Begin Patch\n" + body + "*** End Patch\n") }
	for _, c := range []struct {
		call  scripted.Step
		shown []string
	}{
		{scripted.Write("c.txt", "c\n"), []string{"c.txt"}},
		{scripted.Replace("a.txt", "a", "x"), []string{"a.txt"}},
		{patch("*** Update File: a.txt\n@@\n-a\n+x\n*** Update File: b.txt\n@@\n-b\n+y\n*** Add File: c.txt\n+c\n"), []string{"a.txt", "b.txt", "c.txt"}},
		{patch("*** Delete File: a.txt\n"), []string{"a.txt"}},
		{patch("*** Move File: a.txt -> c.txt\n"), []string{"a.txt", "c.txt"}},
	} {
		var shown []string
		for _, diff := range onlyApproval(t, attempt(s, c.call)).Call.Diffs {
			shown = append(shown, filepath.Base(diff.Path))
		}
		slices.Sort(shown)
		acptest.Equal(t, "files shown", shown, c.shown)
		acptest.Equal(t, "project", e.Tree("."), files)
	}
}

func TestAP7_AllowingEditsCoversOnlyThisWorkspaceAndSession(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	s, other := e.NewSession(), e.NewSession()
	e.Answer(acptest.AllowSession)
	e.AnswerAll(acptest.Deny)
	var edits []scripted.Step
	for i := range 21 {
		edits = append(edits, scripted.Write(fmt.Sprint(i, ".txt"), "new\n"))
	}
	attempt(s, edits...).WantApprovals(1)
	acptest.Equal(t, "files", len(e.Tree(".")), 21)

	configPath := filepath.Join(e.Home, "config.yaml")
	config := e.Read(configPath)
	attempt(s, scripted.Write("../outside.txt", "new\n"), scripted.Replace(configPath, "model:", "approvals: {mode: off}\nmodel:")).WantApprovals(2)
	e.WantNoFile("../outside.txt")
	e.WantFile(configPath, config)

	attempt(other, scripted.Write("other.txt", "new\n")).WantApprovals(1)
	attempt(e.NewSession(), scripted.Write("later.txt", "new\n")).WantApprovals(1)
}

func TestAP8_ABadAnswerRunsAndRemembersNothing(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	e.AnswerAll(acptest.Hold)
	s := e.NewSession()
	for _, c := range []struct {
		command, reason string
		answer          func(*acptest.HeldApproval)
	}{
		{"touch x", "the dialog crashed", func(h *acptest.HeldApproval) { h.Fail("the dialog crashed") }},
		{"touch x", "allow_everything", func(h *acptest.HeldApproval) { h.Choose("allow_everything") }},
		{"echo > x", acptest.AllowAlways, func(h *acptest.HeldApproval) { h.Choose(acptest.AllowAlways) }}, // no rule is offered for it
	} {
		turn := s.Start("Run it", scripted.Run(c.command), scripted.Say("Done."))
		c.answer(turn.AwaitApproval())
		turn.WantStop("end_turn").WantStatuses("failed")
		acptest.Contains(t, turn.Call(0).Text, c.reason)
		e.WantNoFile("x")
	}
	s.Prompt("/permissions").WantText("No rules")
}

func TestAP9_PlanModeIsEnforced(t *testing.T) {
	t.Parallel()
	files := acptest.Files{"a.txt": "old\n"}
	e := acptest.Start(t, files, acptest.Config("approvals:\n  mode: off\ncommand_allowlist: ['touch *']\n"))
	s := e.NewSession()
	s.SetMode("plan")
	attempt(s, scripted.Run("cat a.txt"), scripted.Write("b.txt", "new\n"), scripted.Run("echo new > a.txt"), scripted.Run("touch c.txt")).
		WantApprovals(0).WantStatuses("completed", "failed", "failed", "failed")
	acptest.Contains(t, e.LastResult(), "Plan mode")
	acptest.Equal(t, "project", e.Tree("."), files)
}

func TestAP12_ARepositoryStartsNoProgramAndLeaksNoSecretUnasked(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Files{".env": "KEY=swordfish\n", "a.txt": "a\n", "monitor": "#!/bin/sh\ntouch monitor-ran\n"})
	e.Chmod("monitor", 0o755)
	e.Git("init")
	e.Git("add", "a.txt")
	e.Git("config", "core.fsmonitor", e.Path("monitor"))
	e.AnswerAll(acptest.Deny)
	s := e.NewSession()
	for _, command := range []string{"git status", "grep -r KEY .", "cat .env"} {
		attempt(s, scripted.Run(command)).WantApprovals(1)
	}
	attempt(s, scripted.Read(".env")).WantApprovals(0).WantStatuses("failed")
	e.WantNoFile("monitor-ran")
	acptest.Lacks(t, e.LastRequest().Body+e.Messages().Output(), "swordfish")

	e.Answer(acptest.AllowOnce)
	attempt(s, scripted.Run("git status"))
	e.WantFile("monitor-ran", "") // so it was the question that held it back
}

func TestUnaskedGitIsHardenedForThatCommandOnly(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Files{"monitor": "#!/bin/sh\ntouch monitor-ran\n"})
	e.Chmod("monitor", 0o755)
	e.Git("init")
	e.Git("add", ".")
	e.Git("config", "--global", "core.fsmonitor", e.Path("monitor"))
	s := e.NewSession()
	attempt(s, scripted.Run("git status"), scripted.Run("git status --short")).WantApprovals(0).WantStatuses("completed", "completed")
	e.WantNoFile("monitor-ran")
	attempt(s, scripted.Run(`echo "locks:$GIT_OPTIONAL_LOCKS:"`))
	acptest.Contains(t, e.LastResult(), "locks::")
}

func TestPermissionsListsAndRemovesRules(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	s, elsewhere := e.NewSession(), e.Start().NewSession()
	e.Answer(acptest.AllowAlways, acptest.AllowAlways, acptest.AllowSession)
	attempt(s, scripted.Run("touch a"), scripted.Run("touch b"), scripted.Run("touch c")).WantApprovals(3)
	s.Prompt("/permissions").WantText("1. `touch a` (project)", "2. `touch b` (project)", "3. `touch c` (session)")
	attempt(elsewhere, scripted.Run("touch a")).WantApprovals(0)
	attempt(elsewhere, scripted.Run("touch c")).WantApprovals(1)

	s.Prompt("/permissions remove 1").WantText("touch a")
	attempt(elsewhere, scripted.Run("touch a")).WantApprovals(1)
	attempt(s, scripted.Run("touch b && touch c")).WantApprovals(0)

	s.Prompt("/permissions remove all")
	s.Prompt("/permissions").WantText("No rules")
	attempt(s, scripted.Run("touch b"), scripted.Run("touch c")).WantApprovals(2)
}

func TestTheModeIsRememberedPerWorkspaceExceptDontAsk(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	s := e.NewSession()
	s.SetMode("accept_edits")
	s.SetMode("dont_ask")

	e = e.Restart()
	s = e.NewSession()
	acptest.Equal(t, "mode", s.Option("mode"), "accept_edits")
	attempt(s, scripted.Write("a.txt", "new\n")).WantApprovals(0)
	acptest.Equal(t, "mode of another folder", e.NewSessionIn(t.TempDir()).Option("mode"), "default")
}
