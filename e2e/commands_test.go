package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/coder/acp-go-sdk"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

func commandsExtendedEditor(t *testing.T) acptest.Option {
	return acptest.Capabilities(func(c *acp.ClientCapabilities) {
		meta, err := acp.NewMeta(map[string]any{"hermes": map[string]any{"version": 1}})
		acptest.Equal(t, "error", err, nil)
		c.Meta = meta
	})
}

func TestUndoNamesTheFilesAndOffersToRestoreThem(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	s := e.NewSession()
	s.Prompt("/undo").WantText("nothing to undo")
	s.Prompt("First", scripted.Write("a.txt", "a\n"), scripted.Say("Done."))
	s.Prompt("Second", scripted.Write("b.txt", "b\n"), scripted.Say("Done."))
	_, offer, _ := strings.Cut(s.Prompt("/undo").WantText("Second", "b.txt").Text(), "`")
	e.WantFile("b.txt", "b\n")
	offer, _, _ = strings.Cut(offer, "`")
	s.Prompt(offer)
	e.WantNoFile("b.txt")
	e.WantFile("a.txt", "a\n")
	s.Prompt("/undo 2").WantText("/rollback")
	s.Prompt("/undo --files").WantText("Restored 1 file")
	e.WantNoFile("a.txt")
	s.Prompt("Third", scripted.Say("Done."))
	acptest.Equal(t, "history", sentRoles(e), "user")
}

func TestRetryResendsAttachmentsAndImages(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, commandsExtendedEditor(t))
	s := e.NewSession()
	s.Prompt("/steer be brief")
	e.Model.Script(scripted.Say("Wrong."))
	s.StartBlocks(acp.TextBlock("Explain"), acp.ImageBlock("R0lGODlhAQABAAAAACw=", "image/gif"), acp.ResourceBlock(acp.EmbeddedResourceResource{
		TextResourceContents: &acp.TextResourceContents{Uri: "note:1", Text: "attached words"},
	})).WantStop(acp.StopReasonEndTurn)
	acptest.Contains(t, e.LastRequest().Last().Text, "be brief")

	retry := s.Prompt("/retry", scripted.Say("Right.")).Messages()
	acptest.Equal(t, "history", sentRoles(e), "user")
	acptest.Contains(t, e.LastRequest().Last().Text, "Explain", "attached words")
	acptest.Equal(t, "images", len(e.LastRequest().Last().Images), 1)
	acptest.Contains(t, retry.Sent("_hermes/chat/rewound")[0].Line, `"prompt":""`)
	replayed := retry.Updates("user_message_chunk")
	acptest.Equal(t, "replayed blocks", len(replayed), 2)
	acptest.Contains(t, retry.Sent("_hermes/turn/started")[0].Line, string(*replayed[0].Update.UserMessageChunk.MessageId))
}

func TestNewClearsTheContextAndKeepsTheConversation(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	s := e.NewSession()
	s.Prompt("Old topic", scripted.Say("Old answer."))
	s.Prompt("/reset").WantText("cleared")
	s.Prompt("/clear").WantText("empty already")
	s.Prompt("New topic", scripted.Say("New answer."))
	acptest.Equal(t, "history", sentRoles(e), "user")
	s.Prompt("/resume").WantText("Old topic", "--resume")
	s.Prompt("/resume answer").WantText("Old topic")
	s.Prompt("/resume zebra").WantText("No other session")

	e = e.Restart()
	acptest.Equal(t, "titles", listedTitles(e), "New topic, Old topic")
	acptest.Equal(t, "this session", e.Load(s.ID).Replay.Text(), "New answer.")
	acptest.Equal(t, "the kept one", e.Load(e.Sessions()[1].SessionId).Replay.Text(), "Old answer.")
}

func TestSteerReachesTheRunningTurnAndQueueWaits(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Files{"a.txt": "a\n"})
	s := e.NewSession()
	gate, read := make(chan struct{}), scripted.Read("a.txt")
	read.Wait = gate
	turn := s.Start("Work", read, scripted.Say("Done."), scripted.Say("Next done."))
	e.AwaitRequest(1)
	queued := s.Start("/queue then this")
	s.Prompt("/steer skip the tests").WantText("next tool result")
	close(gate)
	turn.WantStop(acp.StopReasonEndTurn)
	queued.WantStop(acp.StopReasonEndTurn)
	acptest.Contains(t, e.LastResult().Field("note"), "skip the tests")
	acptest.Equal(t, "the queued prompt", e.LastRequest().Last().Text, "then this")
}

func TestToolsCanBeTurnedOff(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Config("agent:\n  disabled_toolsets: [terminal]\n"))
	s := e.NewSession()
	s.Prompt("/toolsets").WantText("**file**", "disabled_toolsets")
	s.Prompt("/tools enable terminal").WantText("Remove it there")
	s.Prompt("/tools disable nonsense").WantText("no tool or toolset")
	s.Prompt("/tools disable todo patch")
	s.Prompt("/tools").WantText("`patch` (off)", "`read_file`: ")
	s.Prompt("Go", scripted.Run("touch ran"), scripted.Say("No.")).WantStatuses("failed")
	e.WantNoFile("ran")
	acptest.Equal(t, "hidden tools on offer", slices.ContainsFunc(e.LastRequest().Tools, func(name string) bool {
		return name == "terminal" || name == "todo" || name == "patch"
	}), false)
	s.Prompt("/tools enable file")
	s.Prompt("Go", scripted.Say("Yes."))
	acptest.Equal(t, "patch on offer", slices.Contains(e.LastRequest().Tools, "patch"), true)
}

func TestVerboseHidesOnlyCallsThatLook(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Files{"a.txt": "a\n"}, acptest.Config("display:\n  tool_progress: off\n"))
	s := e.NewSession()
	steps := []scripted.Step{scripted.Read("a.txt"), scripted.Read("a.txt"), scripted.Read("missing"), scripted.Run("true"), scripted.Say("Done.")}
	s.Prompt("Go", steps...).WantStatuses("failed", "completed")
	s.Prompt("/verbose").WantText("`new`")
	s.Prompt("Go", steps...).WantStatuses("completed", "failed", "completed")
	s.Prompt("/verbose verbose")
	s.Prompt("Go", steps...).WantStatuses("completed", "completed", "failed", "completed").WantText(`"a.txt"`)
}

func TestCommandsThatReport(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Files{"a.txt": "contents\n"})
	s := e.NewSession()
	s.Prompt("/history").WantText("empty")
	s.Prompt("/insights").WantText("No session")
	read, answer := scripted.Read("a.txt"), scripted.Say("An answer")
	read.Usage, answer.Usage = scripted.Usage{Input: 1000, Output: 10}, scripted.Usage{Input: 1200, Output: 20, Cached: 200}
	s.Prompt("A question", read, answer)
	s.Prompt("/title My work")
	for command, want := range map[string][]string{
		"/help":       {"`/new`", "`/retry [--files]`", "`/compact`", "`/steer TEXT`"},
		"/title":      {"My work", string(s.ID)},
		"/history":    {"A question", "An answer", "1 tool call"},
		"/usage":      {"2200 tokens", "200 were read", "30 tokens"},
		"/context":    {"About 1220", "2 assistant messages"},
		"/insights 7": {"7 days", "`acp`: 1 session, 4 messages, 1 tool call; 2200 tokens in and 30 out"},
		"/insights x": {"number of days"},
		"/config":     {scripted.Name, "config.yaml"},
		"/save":       {"Saved 4 messages"},
	} {
		acptest.Lacks(t, s.Prompt(command).WantText(want...).Text(), acptest.APIKey, "%!")
	}
	saved := e.Tree(filepath.Join(e.Home, "hermes-acp", "saved"))
	acptest.Equal(t, "saved files", len(saved), 1)
	for _, text := range saved {
		acptest.Contains(t, text, "A question", "contents", "An answer")
	}
}
