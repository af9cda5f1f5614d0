package e2e

import (
	"testing"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

func TestCN5_CancelEndsAnOpenApprovalAndALateAllowRunsNothing(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	e.Answer(acptest.Hold)
	s := e.NewSession()
	turn := s.Start("Write it", scripted.Write("a.txt", "a\n"))
	approval := turn.AwaitApproval()
	s.Cancel()
	turn.WantStop("cancelled").WantStatuses("failed")

	approval.Choose(acptest.AllowSession)
	e.AwaitMessage("the late answer", func(m acptest.Message) bool { return m.Response && m.FromEditor })
	s.Prompt("Write another", scripted.Write("b.txt", "b\n"), scripted.Say("Done.")).WantApprovals(1)
	e.WantNoFile("a.txt")
}

func TestADismissedApprovalCancelsTheTurn(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	e.Answer(acptest.Hold)
	turn := e.NewSession().Start("Write it", scripted.Write("a.txt", "a\n"))
	turn.AwaitApproval().Dismiss()
	turn.WantStop("cancelled").WantStatuses("failed")
	e.WantNoFile("a.txt")
}

func TestCN6_CancelBetweenToolsLeavesAResultForEach(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Files{"a.txt": "old\n"})
	s := e.NewSession()
	turn := s.Start("Do three things", scripted.Together(
		scripted.Replace("a.txt", "old", "new"), scripted.Run("echo $$ > pid; sleep 600"), scripted.Write("third.txt", "x\n")))
	command := e.AwaitPid("pid")
	s.Cancel()
	turn.WantStop("cancelled").WantStatuses("completed", "failed", "failed").WantApprovals(2)
	e.AwaitGone(command)
	e.WantNoFile("third.txt")

	s.Prompt("What happened?", scripted.Say("You cancelled."))
	results := e.LastRequest().Results()
	acptest.Equal(t, "the edit's error", results[0].Field("error"), "")
	acptest.Contains(t, results[1], "partly")
	acptest.Contains(t, results[2], "Not run")

	e.WantFile("a.txt", "new\n")
	s.Prompt("/rollback 2")
	e.WantFile("a.txt", "old\n")
}

func TestCN7_CancelAlsoAnswersTheQueuedPrompts(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	s := e.NewSession()
	running := s.Start("First", scripted.Silence())
	e.AwaitRequest(1)
	turns := []*acptest.Turn{running, s.Start("Queued second"), s.Start("Queued third")}
	s.Cancel()
	for _, turn := range turns {
		turn.WantStop("cancelled")
	}
	s.Prompt("Afresh", scripted.Say("Yes."))
	acptest.Equal(t, "requests to the model", len(e.Model.Requests()), 2)
	acptest.Lacks(t, e.LastRequest().Body, "Queued")
}

func TestCancelRightBehindItsPromptIsNotLost(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	e.Model.Otherwise(scripted.Silence())
	s := e.NewSession()
	for range 20 {
		turn := s.Start("Hello")
		s.Cancel()
		turn.WantStop("cancelled")
	}
}

func TestCancelLeavesOtherSessionsRunning(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	release := make(chan struct{})
	kept := e.NewSession().Start("Keep going", scripted.Step{Text: []string{"Kept."}, Wait: release})
	e.AwaitRequest(1)
	s := e.NewSession()
	dropped := s.Start("Stop this", scripted.Silence())
	e.AwaitRequest(2)
	s.Cancel()
	dropped.WantStop("cancelled")
	close(release)
	kept.WantStop("end_turn").WantText("Kept.")
}

func TestCancelRequestEndsOnlyThePromptThatItNames(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	s := e.NewSession()
	first := s.Start("First", scripted.Silence())
	request := e.AwaitRequest(1)
	second := s.Start("Second", scripted.Say("Two."))
	e.Notify("$/cancel_request", map[string]any{"requestId": "no such request"})
	e.Notify("$/cancel_request", map[string]any{"requestId": first.Request.ID})

	first.WantStop("cancelled")
	acptest.Await(t, "the model's request to be dropped", func() bool { return acptest.Closed(request.Done) })
	second.WantStop("end_turn").WantText("Two.")
}

func TestClosingASessionEndsItsTurnAndCommand(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	s := e.NewSession()
	turn := s.Start("Wait", scripted.Run("echo $$ > pid; sleep 600"))
	command := e.AwaitPid("pid")
	s.Close()
	turn.WantStop("cancelled")
	e.AwaitGone(command)
}

// waysToQuit are what the server sees of an editor that goes away.
var waysToQuit = map[string]func(*acptest.Editor){
	"input closes": (*acptest.Editor).CloseInput,
	"SIGTERM":      (*acptest.Editor).Terminate,
	"output breaks": func(e *acptest.Editor) {
		e.CloseOutput()
		// A broken pipe shows only to a writer.
		e.SendLine(`{"jsonrpc":"2.0","id":"last","method":"session/list","params":{}}`)
	},
}

func TestCN8_QuittingDuringACommandSavesTheTurnAndLeavesNoProcess(t *testing.T) {
	t.Parallel()
	for name, quit := range waysToQuit {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := acptest.Start(t, acptest.Files{"a.txt": "old\n"})
			s := e.NewSession()
			s.Start("Edit, then wait", scripted.Replace("a.txt", "old", "new"), scripted.Run("trap '' TERM; sleep 600 & echo $! > pid; wait"))
			grandchild := e.AwaitPid("pid")
			quit(e)
			if e.AwaitExit() < 0 {
				t.Error("the server died of a signal")
			}
			e.AwaitGone(grandchild)

			e = e.Restart()
			s = e.Load(s.ID)
			acptest.Equal(t, "the replayed prompt", s.Replay.UserText(), "Edit, then wait")
			s.Prompt("What happened?", scripted.Say("You quit."))
			acptest.Contains(t, e.LastResult(), "partly")
			s.Prompt("/rollback 2")
			e.WantFile("a.txt", "old\n")
		})
	}
}

func TestCN8_QuittingDuringAnAnswerSavesTheTextSoFar(t *testing.T) {
	t.Parallel()
	for name, quit := range waysToQuit {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := acptest.Start(t)
			s := e.NewSession()
			s.Start("Explain", scripted.Step{Text: []string{"To begin with"}, Hang: true}).AwaitText("To begin with")
			quit(e)
			e.AwaitExit()
			acptest.Contains(t, e.Restart().Load(s.ID).Replay.Text(), "To begin with")
		})
	}
}

func TestCN8_QuittingDuringAnApprovalRunsNothing(t *testing.T) {
	t.Parallel()
	for name, quit := range waysToQuit {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := acptest.Start(t)
			e.Answer(acptest.Hold)
			e.NewSession().Start("Write it", scripted.Write("a.txt", "a\n")).AwaitApproval()
			quit(e)
			e.AwaitExit()
			e.WantNoFile("a.txt")
		})
	}
}
