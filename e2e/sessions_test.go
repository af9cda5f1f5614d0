package e2e

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/coder/acp-go-sdk"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

func listPage(t *testing.T, e *acptest.Editor, params map[string]any) (ids []acp.SessionId, next *string) {
	t.Helper()
	var page acp.ListSessionsResponse
	if response := e.Call("session/list", params); json.Unmarshal(response.Result, &page) != nil {
		t.Fatalf("session/list: %s", response.Line)
	}
	for _, s := range page.Sessions {
		ids = append(ids, s.SessionId)
	}
	return ids, page.NextCursor
}

func listedTitles(e *acptest.Editor) string {
	var titles []string
	for _, s := range e.Sessions() {
		if s.Title != nil {
			titles = append(titles, *s.Title)
		}
	}
	return strings.Join(titles, ", ")
}

func sentRoles(e *acptest.Editor) string {
	var roles []string
	for _, m := range e.LastRequest().Messages {
		roles = append(roles, m.Role)
	}
	return strings.Join(roles, " ")
}

func loadResponse(e *acptest.Editor, id acp.SessionId) acptest.Message {
	return e.Call("session/load", map[string]any{"sessionId": id, "cwd": e.Dir, "mcpServers": []any{}})
}

func wantRefusal(t *testing.T, response acptest.Message, parts ...string) {
	t.Helper()
	if response.Error == nil {
		t.Fatalf("want an error, got %s", response.Line)
	}
	acptest.Contains(t, response.Error.Message, parts...)
}

func TestSD1_LoadReplaysAndResumeDoesNot(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Files{"a.txt": "old\n"})
	s := e.NewSession()
	s.Prompt("Change it", scripted.Read("a.txt"), scripted.Replace("a.txt", "old", "new"), scripted.Say("Changed."))
	before := e.LastRequest().Messages

	e = e.Restart()
	replay := e.Load(s.ID).Replay
	var order []string
	for _, m := range replay {
		if slices.Contains([]string{"user_message_chunk", "tool_call", "agent_message_chunk"}, m.Kind) {
			order = append(order, m.Kind)
		}
	}
	acptest.Equal(t, "replay", strings.Join(order, " "), "user_message_chunk tool_call tool_call agent_message_chunk")
	acptest.Equal(t, "replayed text", replay.UserText()+"|"+replay.Text(), "Change it|Changed.")
	for i, call := range replay.Calls() {
		acptest.Equal(t, "replayed call", call.Kind+" "+call.Status, []string{"read completed", "edit completed"}[i])
	}

	e = e.Restart()
	resumed := e.Resume(s.ID)
	resumed.Prompt("Again", scripted.Say("No need."))
	acptest.Equal(t, "replayed on resume", resumed.Messages().UserText(), "")
	acptest.Equal(t, "calls on resume", len(resumed.Messages().Calls()), 0)
	acptest.Equal(t, "history", sentRoles(e), "user assistant tool assistant tool assistant user")
	acptest.Equal(t, "start of the history", fmt.Sprint(e.LastRequest().Messages[:len(before)]), fmt.Sprint(before))
}

func TestSD1_ImagesSurviveARestart(t *testing.T) {
	t.Parallel()
	const gif = "R0lGODlhAQABAAAAACw="
	e := acptest.Start(t)
	s := e.NewSession()
	e.Model.Script(scripted.Say("A dot."))
	s.StartBlocks(acp.TextBlock("What is this?"), acp.ImageBlock(gif, "image/gif")).WantStop(acp.StopReasonEndTurn)

	e = e.Restart()
	e.Load(s.ID).Prompt("Sure?", scripted.Say("Yes."))
	first := e.LastRequest().Messages[0]
	acptest.Equal(t, "first message", first.Text+"|"+strings.Join(first.Images, "|"), "What is this?|data:image/gif;base64,"+gif)
}

func TestSD2_LoadingAnUnknownSessionIsAnError(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	wantRefusal(t, loadResponse(e, "no-such-id"), "no-such-id")
	wantRefusal(t, e.Call("session/resume", map[string]any{"sessionId": "no-such-id", "cwd": e.Dir}), "no-such-id")
	e.NewSession().Prompt("Hello", scripted.Say("Hi.")).WantText("Hi.")
	acptest.Equal(t, "stored sessions", len(e.Sessions()), 1)
}

func TestSD3_CallCutShortByAKillIsInterruptedNotRepeated(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	s := e.NewSession()
	s.Prompt("Earlier", scripted.Say("Noted."))
	s.Start("Run it", scripted.Run("echo run >> runs; echo $$ > pid; while [ -e pid ] && [ ! -e stop ]; do sleep 0.05; done"))
	pid := e.AwaitPid("pid")
	e.Kill()
	e.Write("stop", "")
	e.AwaitGone(pid)

	e = e.Restart()
	loaded := e.Load(s.ID)
	acptest.Contains(t, loaded.Replay.UserText(), "Earlier", "Run it")
	loaded.Prompt("Go on", scripted.Say("It was cut short."))
	acptest.Equal(t, "history", sentRoles(e), "user assistant user assistant tool user")
	acptest.Contains(t, strings.ToLower(e.LastResult().Field("error")), "interrupted")
	e.WantFile("runs", "run\n")
}

func TestSD6_DamagedDatabaseIsReportedAndLeftAlone(t *testing.T) {
	t.Parallel()
	w := acptest.NewWorld(t)
	path, junk := filepath.Join(w.Home, "state.db"), strings.Repeat("not a database ", 500)
	w.Write(path, junk)
	s := w.Start().NewSession()
	s.Prompt("Hello", scripted.Say("Hi.")).WantText("Hi.")
	acptest.Await(t, "the warning", func() bool { return strings.Contains(s.Messages().Text(), "not being saved") })
	acptest.Contains(t, s.Messages().Text(), path, "damaged")
	w.WantFile(path, junk)
}

func TestListPagesNewestFirstAndFiltersByFolder(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Files{"other/a.txt": ""})
	e.Model.Otherwise(scripted.Say("Hi."))
	elsewhere := e.NewSessionIn(e.Path("other"))
	elsewhere.Prompt("Hello")
	e.NewSession() // never prompted, so never stored
	var want []acp.SessionId
	for range 55 {
		s := e.NewSession()
		s.Prompt("Hello")
		want = slices.Insert(want, 0, s.ID)
	}

	first, next := listPage(t, e, map[string]any{"cwd": e.Dir})
	rest, end := listPage(t, e, map[string]any{"cwd": e.Dir, "cursor": next})
	acptest.Equal(t, "both pages", fmt.Sprint(append(first, rest...)), fmt.Sprint(want))
	acptest.Equal(t, "cursor after the last page", end, nil)
	other, _ := listPage(t, e, map[string]any{"cwd": e.Path("other")})
	acptest.Equal(t, "sessions of the other folder", fmt.Sprint(other), fmt.Sprint([]acp.SessionId{elsewhere.ID}))
	wantRefusal(t, e.Call("session/list", map[string]any{"cursor": "nonsense"}), "cursor")

	elsewhere.Prompt("Back again")
	acptest.Equal(t, "most recent session", e.Sessions()[0].SessionId, elsewhere.ID)
}

func TestCloseEndsTheTurnAndKeepsTheSession(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	s := e.NewSession()
	turn := s.Start("Think hard", scripted.Silence())
	e.AwaitRequest(1)
	s.Close()
	turn.WantStop(acp.StopReasonCancelled)
	s.Start("Still there?").WantError(string(s.ID))
	acptest.Equal(t, "replay", e.Load(s.ID).Replay.UserText(), "Think hard")
}

func TestDeleteRemovesOnlyThatSession(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	kept, doomed := e.NewSession(), e.NewSession()
	kept.Prompt("Keep me", scripted.Say("Kept."))
	doomed.Prompt("Drop me", scripted.Write("a.txt", "work\n"), scripted.Say("Written."))
	for range 2 {
		acptest.Equal(t, "error", e.Call("session/delete", map[string]any{"sessionId": doomed.ID}).Error, nil)
	}

	e = e.Restart()
	acptest.Equal(t, "titles", listedTitles(e), "Keep me")
	wantRefusal(t, loadResponse(e, doomed.ID), string(doomed.ID))
	e.WantFile("a.txt", "work\n")
}

func TestTwoEditorsShareASession(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	s := e.NewSession()
	s.Prompt("One", scripted.Say("1"))
	other := e.Start()
	other.Load(s.ID).Prompt("Two", scripted.Say("2"))
	s.Prompt("Three", scripted.Say("3"))
	acptest.Equal(t, "prompts", strings.Join(e.LastRequest().Texts("user"), " "), "One Two Three")

	acptest.Equal(t, "error", other.Call("session/delete", map[string]any{"sessionId": s.ID}).Error, nil)
	s.Prompt("Four", scripted.Say("4")).WantText("deleted")
	acptest.Equal(t, "history", sentRoles(e), "user")
}

func TestTitlesComeFromThePromptUntilSet(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	first, second := e.NewSession(), e.NewSession()
	first.Prompt("Fix the bug", scripted.Say("Done."))
	second.Prompt("Fix the bug", scripted.Say("Done."))
	acptest.Contains(t, second.AwaitUpdate("session_info_update").Line, "Fix the bug #2")

	rename := func(id acp.SessionId, title string) acptest.Message {
		return e.Call("session/set_title", map[string]any{"sessionId": id, "title": title})
	}
	wantRefusal(t, rename(second.ID, "Fix the bug"), "another session")
	wantRefusal(t, rename(second.ID, strings.Repeat("x", 101)), "100 characters")
	wantRefusal(t, rename("no-such-id", "Name"), "no-such-id")
	acptest.Contains(t, string(rename(second.ID, " Parser\n work ").Result), `"Parser work"`)
	second.Prompt("More", scripted.Say("Done."))
	acptest.Equal(t, "titles", listedTitles(e.Restart()), "Parser work, Fix the bug")
}
