package e2e

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/coder/acp-go-sdk"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/fspath"
	"hermes-acp/internal/scripted"
)

func TestInitializeSaysWhatTheAgentIsAndOffers(t *testing.T) {
	t.Parallel()
	agent := acptest.Start(t).Agent
	acptest.Equal(t, "the protocol version", agent.ProtocolVersion, 1)
	if agent.AgentInfo == nil || agent.AgentInfo.Name == "" || agent.AgentInfo.Version == "" {
		t.Errorf("agentInfo is %+v", agent.AgentInfo)
	}
	offers, sessions := agent.AgentCapabilities, agent.AgentCapabilities.SessionCapabilities
	for name, offered := range map[string]bool{
		"load": offers.LoadSession, "images": offers.PromptCapabilities.Image, "resources": offers.PromptCapabilities.EmbeddedContext,
		"list": sessions.List != nil, "resume": sessions.Resume != nil, "close": sessions.Close != nil, "delete": sessions.Delete != nil,
	} {
		acptest.Equal(t, name+" offered", offered, true)
	}
}

func TestInitializeAnswersANewerClientWithVersion1(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Uninitialized())
	response := e.Call("initialize", map[string]any{"protocolVersion": 2, "somethingNew": true})
	acptest.Contains(t, response.Line, `"protocolVersion":1`)
}

func TestAuthenticateAcceptsOnlyAnAdvertisedMethod(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Uninitialized())
	var agent struct{ AuthMethods []struct{ ID string } }
	response := e.Call("initialize", map[string]any{"protocolVersion": 1})
	if err := json.Unmarshal(response.Result, &agent); err != nil || len(agent.AuthMethods) == 0 {
		t.Fatalf("no way to authenticate in %s", response.Line)
	}
	acptest.Equal(t, "the error", e.Call("authenticate", map[string]any{"methodId": agent.AuthMethods[0].ID}).Error, nil)
	acptest.Contains(t, e.Call("authenticate", map[string]any{"methodId": "made-up"}).Line, `"code":-32602`)
}

// The harness fails any test in which standard output holds more than protocol messages.
func TestPI1_WarningsAndBannersStayOffStandardOutput(t *testing.T) {
	t.Parallel()
	w := acptest.NewWorld(t, acptest.Config("no_such_setting: true"))
	w.Write(filepath.Join(w.Home, ".env"), "this line is not a setting\n")
	w.Write(filepath.Join(w.UserHome, ".profile"), "echo 'Welcome back!'; echo 'You have mail.' >&2\n")
	e := w.Start()
	s := e.NewSession()
	s.Start("Hello").WantError(".env")
	w.Write(filepath.Join(w.Home, ".env"), "")
	s.Prompt("Show the banner", scripted.Run("echo BANNER; echo WARNING >&2"), scripted.Say("Shown.")).WantStatuses("completed")
	acptest.Contains(t, e.LastResult(), "BANNER", "WARNING")
	acptest.Lacks(t, e.Messages().Output(), "Welcome back", "You have mail")
}

func TestPI2_TheCommandListFollowsTheNewSessionResponse(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	for range 20 {
		s := e.NewSession()
		commands := s.AwaitUpdate("available_commands_update")
		acptest.Contains(t, commands.Line, `"name":"rollback"`)
		first := e.AwaitMessage("the session's id", func(m acptest.Message) bool { return strings.Contains(m.Line, string(s.ID)) })
		acptest.Equal(t, "the first message to name the session", first.Method, "session/new")
	}
}

func TestPI3_EveryToolCallIsAnnouncedOnceAndEnds(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Files{"a.txt": "a\n"})
	e.Answer(acptest.Deny, acptest.AllowOnce)
	s := e.NewSession()
	turn := s.Prompt("Do four things",
		scripted.Together(scripted.Read("a.txt"), scripted.Read("missing.txt")),
		scripted.Write("denied.txt", "no\n"),
		scripted.Write("last.txt", "yes\n"),
		scripted.Say("All ", "done."))

	turn.WantStatuses("completed", "failed", "failed", "completed")
	for i, want := range []struct{ kind, file string }{{"read", "a.txt"}, {"read", "missing.txt"}, {"edit", "denied.txt"}, {"edit", "last.txt"}} {
		call := turn.Call(i)
		acptest.Equal(t, "announcements", call.Announced, 1)
		acptest.Equal(t, "the kind", call.Kind, want.kind)
		acptest.Equal(t, "the locations", call.Paths, []string{e.Path(want.file)})
		acptest.Contains(t, call.Title, want.file)
	}
	acptest.Equal(t, "the diff", turn.Call(3).Diffs, []acptest.Diff{{Path: e.Path("last.txt"), New: "yes\n", Created: true}})
	e.CloseInput()
	e.AwaitExit()
	acptest.Equal(t, "all the session's text", s.Messages().Text(), "All done.")
}

func TestPI5_AHugePromptIsHandledWhole(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	text := strings.Repeat("twenty bytes a word ", 1<<20) + "the end"
	e.NewSession().Prompt(text, scripted.Say("Read."))
	if got := e.LastRequest().Last().Text; got != text {
		t.Errorf("the model got %d bytes of %d", len(got), len(text))
	}
}

func TestPI5_UnicodeLineSeparatorsDoNotSplitAMessage(t *testing.T) {
	t.Parallel()
	const text = "one\u2028two\u2029three\u0085four"
	e := acptest.Start(t)
	s := e.NewSession()
	e.Model.Script(scripted.Say(text))
	// Written by hand, because Go's encoder would escape the separators.
	e.SendLine(`{"jsonrpc":"2.0","id":"raw","method":"session/prompt","params":{"sessionId":"` + string(s.ID) + `","prompt":[{"type":"text","text":"` + text + `"}]}}`)
	e.AwaitMessage("the response", func(m acptest.Message) bool { return m.Response && string(m.ID) == `"raw"` })
	acptest.Equal(t, "the prompt", e.LastRequest().Last().Text, text)
	acptest.Equal(t, "the answer", s.Messages().Text(), text)
}

func TestPI5_ABadLineGetsAnErrorAndTheConnectionStaysUp(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	s := e.NewSession()
	prompt := func(params string) string {
		return `{"jsonrpc":"2.0","id":"p","method":"session/prompt","params":` + strings.ReplaceAll(params, "SESSION", string(s.ID)) + `}`
	}
	for _, bad := range []struct {
		line, id string
		code     int
	}{
		{`{"jsonrpc":"2.0","id":-1,"method":"no/such_method"}`, `-1`, -32601},
		{`{"jsonrpc":"2.0","id":9007199254740993,"method":"_no/such_extension"}`, `9007199254740993`, -32601},
		{`{"jsonrpc":"2.0","id":7,"method":`, `null`, -32700},
		{`hello`, `null`, -32700},
		{`{}`, `null`, -32600},
		{`[{"jsonrpc":"2.0","id":1,"method":"session/list"}]`, `null`, -32600},
		{`{"jsonrpc":"2.0","id":"n","method":"session/new"}`, `"n"`, -32602},
		{`{"jsonrpc":"2.0","id":"n","method":"session/new","params":{"cwd":"relative","mcpServers":[]}}`, `"n"`, -32602},
		{prompt(`{"prompt":[{"type":"text","text":"Hi"}]}`), `"p"`, -32602},
		{prompt(`{"sessionId":"SESSION","prompt":"Hi"}`), `"p"`, -32602},
		{prompt(`{"sessionId":"SESSION","prompt":[]}`), `"p"`, -32602},
		{prompt(`{"sessionId":"unknown","prompt":[{"type":"text","text":"Hi"}]}`), `"p"`, -32002},
	} {
		from := len(e.Messages())
		e.SendLine(bad.line)
		response := e.AwaitMessage("an answer to "+bad.line, func(m acptest.Message) bool { return m.Index > from && m.Response })
		if response.Error == nil || response.Error.Code != bad.code || string(response.ID) != bad.id {
			t.Errorf("%s should get error %d with id %s, but got %s", bad.line, bad.code, bad.id, response.Line)
		}
	}
	e.SendLine("")
	e.Notify("no/such_notification", nil)
	e.Notify("session/cancel", map[string]any{"sessionId": "unknown"})
	s.Prompt("Still there?", scripted.Say("Yes.")).WantText("Yes.")
}

func TestPI6_SessionsAtOnceKeepToTheirOwnFolders(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Files{"y/AGENTS.md": "The rule of y.\n", "z/AGENTS.md": "The rule of z.\n"})
	bothAsked := make(chan struct{})
	e.Model.Otherwise(scripted.Step{Compute: func(r scripted.Request) scripted.Step {
		if r.Last().Role == "tool" {
			return scripted.Say("Done.")
		}
		step := scripted.Together(scripted.Write("name.txt", r.Last().Text), scripted.Run("cat name.txt > copy.txt"))
		step.Wait = bothAsked
		return step
	}})
	turns := []*acptest.Turn{e.NewSessionIn("y").Start("y"), e.NewSessionIn("z").Start("z")}
	e.AwaitRequest(2)
	close(bothAsked)

	for _, turn := range turns {
		turn.WantStop("end_turn").WantStatuses("completed", "completed")
	}
	other := map[string]string{"y": "z", "z": "y"}
	for _, request := range e.Model.Requests() {
		name := request.Messages[0].Text
		e.WantFile(name+"/copy.txt", name)
		acptest.Contains(t, request.System, e.Path(name), "The rule of "+name)
		acptest.Lacks(t, request.System, e.Path(other[name]), "The rule of "+other[name], e.StartDir)
	}
	acptest.Equal(t, "the server's own folder", e.Tree(e.StartDir), acptest.Files{})
}

func TestPI7_ConfigOptionsAloneSwitchTheModel(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Files{"a.txt": "a\n"})
	s := e.NewSession()
	acptest.Equal(t, "the mode", s.Option("mode"), "default")
	acptest.Contains(t, s.Option("model"), scripted.Name)
	s.Prompt("First", scripted.Read("a.txt"), scripted.Say("One."))
	before := e.LastRequest()

	choice := strings.TrimSuffix(s.Option("model"), scripted.Name) + scripted.OtherName
	s.SetOption("model", choice)
	s.SetMode("accept_edits")
	s.Prompt("Second", scripted.Say("Two."))
	after := e.LastRequest()
	acptest.Equal(t, "the model", after.Model, scripted.OtherName)
	acptest.Equal(t, "the tools", after.Tools, before.Tools)
	acptest.Equal(t, "the history", after.Messages, slices.Concat(before.Messages, []scripted.Message{{Role: "assistant", Text: "One."}, {Role: "user", Text: "Second"}}))

	e = e.Restart()
	for _, reopened := range []*acptest.Session{s, e.Load(s.ID), e.World.Start().Resume(s.ID)} {
		acptest.Equal(t, "the model", reopened.Option("model"), choice)
		acptest.Equal(t, "the mode", reopened.Option("mode"), "accept_edits")
	}
}

func TestSetModeAcceptsOnlyAKnownMode(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	s := e.NewSession()
	acptest.Equal(t, "the error", e.Call("session/set_mode", map[string]any{"sessionId": s.ID, "modeId": "accept_edits"}).Error, nil)
	acptest.Contains(t, e.Call("session/set_mode", map[string]any{"sessionId": s.ID, "modeId": "made-up"}).Line, `"code":-32602`, "accept_edits")
	s.Prompt("Write", scripted.Write("a.txt", "a\n"), scripted.Say("Done.")).WantApprovals(0).WantStatuses("completed")
}

func TestPI14_ACommandRunsDespiteAnAppendedFile(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Files{"a.txt": "old\n"})
	s := e.NewSession()
	uri := fspath.ToURI(e.Path("a.txt"))
	for _, appended := range []acp.ContentBlock{
		acp.ResourceLinkBlock("a.txt", uri),
		embeddedText(uri, "new\n"),
		acp.TextBlock("The active file is a.txt"),
	} {
		s.Prompt("Change it", scripted.Replace("a.txt", "old", "new"), scripted.Say("Changed."))
		requests := len(e.Model.Requests())
		s.StartBlocks(acp.TextBlock("/rollback 1"), appended).WantStop("end_turn")
		e.WantFile("a.txt", "old\n")
		acptest.Equal(t, "requests to the model", len(e.Model.Requests()), requests)
	}
}
