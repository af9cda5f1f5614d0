package e2e

import (
	"strings"
	"testing"

	"github.com/coder/acp-go-sdk"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

func TestSubagentsRunInParallelAskInTheEditorAndAreRolledBack(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	s := e.NewSession()
	bothStarted := make(chan struct{})
	e.Model.Otherwise(scripted.Step{Compute: func(r scripted.Request) scripted.Step {
		switch name, _ := strings.CutPrefix(r.Texts("user")[0][strings.LastIndex(r.Texts("user")[0], "\n")+1:], "Make "); {
		case name == "Split it up":
			return scripted.Say("Both done.")
		case len(r.Results()) > 0:
			return scripted.Say("Report on " + name)
		default:
			select { // Neither gets its answer before the other has asked.
			case bothStarted <- struct{}{}:
			case <-bothStarted:
			}
			return scripted.Write(name, name+"\n")
		}
	}})
	turn := s.Prompt("Split it up", scripted.Call("delegate_task", map[string]any{
		"tasks": []map[string]string{{"goal": "Make a.txt"}, {"goal": "Make b.txt"}},
	})).WantApprovals(2)
	acptest.Equal(t, "the answer", turn.Text(), "Both done.")
	acptest.Contains(t, turn.Approvals()[0].Call.Title, "Subagent ")
	acptest.Contains(t, e.LastResult(), "Report on a.txt", "Report on b.txt")
	acptest.Lacks(t, strings.Join(e.Model.Requests()[1].Tools, " "), "delegate_task", "memory")
	acptest.Lacks(t, e.Model.Requests()[1].Body, "Split it up")
	e.WantFile("a.txt", "a.txt\n")
	acptest.Equal(t, "listed sessions", len(e.Sessions()), 1)

	s.Prompt("/rollback 1")
	e.WantNoFile("a.txt")
	e.WantNoFile("b.txt")
}

func TestCancelEndsASubagentAndPlanModeBindsIt(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Config("delegation: {model: small}"))
	s := e.NewSession()
	s.SetMode("plan")
	turn := s.Start("Go", scripted.Call("delegate_task", map[string]any{"goal": "Write"}), scripted.Write("a.txt", "a"), scripted.Silence())
	acptest.Equal(t, "the subagent's model", e.AwaitRequest(3).Model, "small")
	s.Cancel()
	turn.WantStop(acp.StopReasonCancelled)
	e.WantNoFile("a.txt")
	s.Prompt("Again", scripted.Say("Fine."))
}

func TestAScriptsCallsAreAskedAboutAndItsChangesRolledBack(t *testing.T) {
	t.Parallel()
	acptest.Need(t, "python3")
	e := acptest.Start(t, acptest.Files{"a.txt": "old\n"})
	s := e.NewSession()
	e.Answer(acptest.AllowOnce, acptest.AllowOnce, acptest.Deny)
	turn := s.Prompt("Script", scripted.Call("execute_code", map[string]any{"code": `from hermes_tools import *
print(read_file("a.txt")["content"])
patch("a.txt", "old", "new")
print(terminal("touch refused")["error"])
open("direct.txt", "w").write("é")
print(input())`}), scripted.Say("Done.")).WantApprovals(3).WantStatuses("failed", "completed", "completed", "failed")
	acptest.Contains(t, turn.Messages().Output(), "hermes_tools import")
	acptest.Contains(t, e.LastResult(), "1|old", "rejected", `script.py\", line 6`, "EOFError", `"tool_calls_made":3`)
	e.WantFile("a.txt", "new\n")
	e.WantFile("direct.txt", "é")
	e.WantNoFile("refused")

	s.Prompt("/rollback 1")
	e.WantFile("a.txt", "old\n")
	e.WantNoFile("direct.txt")
}

func TestCancelEndsAScriptAndWhatItStarted(t *testing.T) {
	t.Parallel()
	acptest.Need(t, "python3")
	e := acptest.Start(t)
	s := e.NewSession()
	turn := s.Start("Script", scripted.Call("execute_code", map[string]any{"code": `import os
os.system("echo $$ > pid; exec yes")`}))
	pid := e.AwaitPid("pid")
	s.Cancel()
	turn.WantStop(acp.StopReasonCancelled)
	e.AwaitGone(pid)
}

func TestClarifyNeedsAnEditorThatCanAsk(t *testing.T) {
	t.Parallel()
	plain := acptest.Start(t)
	plain.NewSession().Prompt("Hi", scripted.Say("Hi."))
	acptest.Lacks(t, strings.Join(plain.Model.Requests()[0].Tools, " "), "clarify")

	e := acptest.Start(t, acptest.Forms())
	e.NewSession().Prompt("Pick", scripted.Call("clarify", map[string]any{"question": "Which?", "choices": []string{"tabs", "spaces"}}), scripted.Say("Ok."))
	acptest.Equal(t, "the answer", e.LastResult().Field("user_response"), "spaces")
}
