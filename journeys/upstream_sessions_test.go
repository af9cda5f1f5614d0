//go:build journey

package journeys

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/acp-go-sdk"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

// upstreamSessions runs the real Hermes Agent on a world's home.
type upstreamSessions struct {
	*acptest.World
	t *testing.T
}

// startBesideUpstream turns off what upstream would download, and its check for updates.
func startBesideUpstream(t *testing.T) (*acptest.Editor, upstreamSessions) {
	e := acptest.Start(t, acptest.Config("security:\n  allow_lazy_installs: false\n  tirith_enabled: false\n"))
	e.Write(filepath.Join(e.Home, ".update_check"), fmt.Sprintf(`{"ts": %d, "ver": "0.19.0", "behind": 0}`, time.Now().Unix()))
	return e, upstreamSessions{e.World, t}
}

func (u upstreamSessions) run(program string, args ...string) string {
	u.t.Helper()
	output := u.Exec("", tool(u.t, "upstream/bin/"+program), args...)
	if output.Code != 0 {
		u.t.Errorf("%s %v: exit %d\n%s%s", program, args, output.Code, output.Stdout, output.Stderr)
	}
	return output.Stdout
}

func (u upstreamSessions) chat(prompt string, args ...string) {
	u.t.Helper()
	u.run("hermes", append([]string{"chat", "-Q", "-q", prompt}, args...)...)
}

// load opens a session in upstream's ACP adapter, which rewrites its rows, and returns the replay.
func (u upstreamSessions) load(id acp.SessionId) (replay string) {
	adapter := exec.CommandContext(u.t.Context(), tool(u.t, "upstream/bin/hermes-acp"))
	adapter.Env, adapter.Dir = u.Environ(), u.Dir
	in, _ := adapter.StdinPipe()
	out, _ := adapter.StdoutPipe()
	acptest.Equal(u.t, "starting the adapter", adapter.Start(), nil)
	lines := bufio.NewScanner(out)
	for n, request := range []map[string]any{
		{"method": "initialize", "params": map[string]any{"protocolVersion": 1}},
		{"method": "session/load", "params": map[string]any{"sessionId": id, "cwd": u.Dir, "mcpServers": []any{}}},
	} {
		request["jsonrpc"], request["id"] = "2.0", n+1
		acptest.Equal(u.t, "writing to the adapter", json.NewEncoder(in).Encode(request), nil)
		for reply := (struct{ ID int }{}); reply.ID != n+1 && lines.Scan(); {
			replay += lines.Text()
			_ = json.Unmarshal(lines.Bytes(), &reply)
		}
	}
	_, _ = in.Close(), adapter.Wait()
	return replay
}

func (u upstreamSessions) wantSoundDatabase() {
	acptest.Contains(u.t, u.run("python", "-c", `
import hermes_state
db = hermes_state.SessionDB()._conn
for index in ("messages_fts", "messages_fts_trigram"):
    db.execute(f"INSERT INTO {index}({index}, rank) VALUES ('integrity-check', 1)")
print(db.execute("PRAGMA integrity_check").fetchone()[0])`), "ok")
}

func TestUpstreamAndOursListSearchAndContinueEachOthersSessions(t *testing.T) {
	e, u := startBesideUpstream(t)
	ours := e.NewSession()
	ours.Prompt("Plan the aqueduct", scripted.Say("Use granite."))
	ours.Prompt("/title Waterworks")

	e.Model.Script(scripted.Call("session_search", map[string]any{"query": "aqueduct"}), scripted.Say("Basalt is better."))
	u.chat("Plan the viaduct")
	acptest.Contains(t, e.LastResult(), string(ours.ID), "Use granite.")
	acptest.Contains(t, u.run("hermes", "sessions", "list"), "Waterworks")

	e.Model.Script(scripted.Say("Three arches."))
	u.chat("How many arches?", "--resume", string(ours.ID))
	acptest.Contains(t, e.LastRequest().Body, "Plan the aqueduct", "Use granite.")

	ours.Prompt("What of the other one?", scripted.Call("session_search", map[string]any{"query": "basalt"}), scripted.Say("Found."))
	acptest.Contains(t, e.LastRequest().Body, "Three arches.")
	acptest.Contains(t, e.LastResult(), ">>>Basalt<<<", `"source":"cli"`)
	listed := e.Sessions()
	acptest.Equal(t, "sessions", len(listed), 2)
	theirs := e.Load(listed[1].SessionId)
	acptest.Equal(t, "the replay", theirs.Replay.UserText()+theirs.Replay.Text(), "Plan the viaductBasalt is better.")
	theirs.Prompt("Go on", scripted.Say("Going."))
	acptest.Contains(t, e.LastRequest().Body, "Plan the viaduct", "Basalt is better.")
	u.wantSoundDatabase()
}

func TestUpstreamAndOursWriteAtOnce(t *testing.T) {
	e, u := startBesideUpstream(t)
	e.Model.Otherwise(scripted.Step{Compute: func(r scripted.Request) scripted.Step {
		if strings.Contains(r.Messages[0].Text, "theirs") && len(r.Results()) < 20 {
			return scripted.Call("todo", map[string]any{"todos": []any{map[string]any{"id": "1", "content": fmt.Sprint(len(r.Results())), "status": "pending"}}})
		}
		return scripted.Say("ok")
	}})
	s, turns := e.NewSession(), 0
	done := make(chan struct{})
	var running sync.WaitGroup
	for range 2 {
		running.Go(func() { u.chat("theirs") })
	}
	go func() { running.Wait(); close(done) }()
	for ; !acptest.Closed(done); turns++ {
		if turns%50 == 49 { // A long session would be compressed.
			s = e.NewSession()
		}
		s.Prompt("ours")
	}
	t.Logf("%d turns of ours", turns)
	acptest.Contains(t, u.run("python", "-c", `
import hermes_state
print(*map(tuple, hermes_state.SessionDB()._conn.execute(
    "SELECT source, count(*) FROM messages JOIN sessions ON sessions.id = session_id GROUP BY 1")))`), fmt.Sprintf("('acp', %d) ('cli', 84)", 2*turns))
	u.wantSoundDatabase()
}

func TestUpstreamLoadingOurSessionLeavesRollbackWorking(t *testing.T) {
	for _, compressed := range []bool{false, true} {
		e, u := startBesideUpstream(t)
		e.Write("a.txt", "old\n")
		s := e.NewSession()
		s.Prompt("Hello", scripted.Say("Hi."))
		s.Prompt("Change it", scripted.Read("a.txt"), scripted.Replace("a.txt", "old", "new"), scripted.Say("Changed."))
		for n := range 8 {
			s.Prompt(fmt.Sprint("Question ", n), scripted.Say(strings.Repeat("lorem ", 300)))
		}
		if compressed {
			s.Prompt("/compress").WantText("Compressed")
		}
		acptest.Contains(t, u.load(s.ID), "Question 7")

		s = e.Restart().Load(s.ID)
		acptest.Equal(t, "replayed questions", strings.Count(s.Replay.UserText(), "Question"), 8)
		s.Prompt("/rollback 9").WantText("Change it")
		e.WantFile("a.txt", "old\n")
		s.Prompt("Next", scripted.Say("Fine."))
		acptest.Equal(t, "prompts", strings.Join(e.LastRequest().Texts("user"), " "), "Hello Next")
		u.wantSoundDatabase()
	}
}
