package e2e

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/acp-go-sdk"
	_ "modernc.org/sqlite"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

// historyFile is another program's connection to state.db.
type historyFile struct {
	*sql.DB
	t *testing.T
}

func openHistoryFile(t *testing.T, w *acptest.World) historyFile {
	db, err := sql.Open("sqlite", filepath.Join(w.Home, "state.db")+"?_pragma=busy_timeout(30000)")
	acptest.Equal(t, "error", err, nil)
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { _ = db.Close() })
	return historyFile{db, t}
}

func (f historyFile) run(script string, args ...any) {
	f.t.Helper()
	_, err := f.Exec(script, args...)
	acptest.Equal(f.t, script, err, nil)
}

func (f historyFile) want(query, want string) {
	f.t.Helper()
	var got string
	acptest.Equal(f.t, query, f.QueryRow(query).Scan(&got), nil)
	acptest.Equal(f.t, query, got, want)
}

func (f historyFile) wantSound() {
	f.want("PRAGMA integrity_check", "ok")
	f.run("INSERT INTO messages_fts(messages_fts, rank) VALUES ('integrity-check', 1)")
	f.run("INSERT INTO messages_fts_trigram(messages_fts_trigram, rank) VALUES ('integrity-check', 1)")
}

const historyTexts = "SELECT group_concat(content, ' ' ORDER BY content) FROM messages"

func TestSD4_WritersWaitOutALongLock(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	other := e.Start()
	first, second, third := e.NewSession(), other.NewSession(), e.NewSession()
	first.Prompt("a", scripted.Say("ok"))
	file := openHistoryFile(t, e.World)
	file.run("BEGIN IMMEDIATE; INSERT INTO sessions (id, source, started_at) VALUES ('cli', 'cli', 1); INSERT INTO messages (session_id, role, timestamp, content) VALUES ('cli', 'user', 1, 'b')")
	locked := time.Now()

	cancelled := third.Start("c", scripted.Silence())
	e.AwaitRequest(2)
	third.Cancel()
	cancelled.WantStop(acp.StopReasonCancelled)
	e.Model.Otherwise(scripted.Say("ok"))
	turns := []*acptest.Turn{first.Start("d"), second.Start("e")}
	time.Sleep(time.Until(locked.Add(10 * time.Second)))
	file.run("COMMIT")
	for _, turn := range turns {
		turn.WantStop(acp.StopReasonEndTurn)
	}
	third.Close()
	file.want(historyTexts, "a b c d e ok ok ok")
	file.wantSound()
}

func TestSD5_AnotherProgramOpeningAndClosingLosesNothing(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	s := e.NewSessionIn(filepath.Dir(e.Home))
	s.Prompt("Start", scripted.Say("ok"))
	for n := range 10 {
		// A tool that opened the file would void the server's locks.
		s.Prompt("Look", scripted.Together(scripted.Read(filepath.Join(e.Home, "state.db")), scripted.Read(filepath.Join(e.Home, "state.db-shm")),
			scripted.Call("search_files", map[string]any{"pattern": "ok", "path": e.Home})), scripted.Say("ok"))
		file := openHistoryFile(t, e.World)
		file.want("SELECT count(*) FROM messages WHERE content = 'Look'", fmt.Sprint(n+1))
		file.run("INSERT INTO sessions (id, source, started_at, message_count) VALUES (?, 'cli', 1, 1)", n)
		acptest.Equal(t, "error", file.Close(), nil)
		acptest.Equal(t, "the log is still there", e.Exists(filepath.Join(e.Home, "state.db-wal")), true)
		acptest.Equal(t, "sessions", len(e.Sessions()), n+2)
	}
	openHistoryFile(t, e.World).wantSound()
}

func TestSD6_FailedWritesAreReportedAndMadeUpLater(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	s := e.NewSession()
	s.Prompt("a", scripted.Say("b"))
	file := openHistoryFile(t, e.World)
	file.run("CREATE TRIGGER refuse BEFORE INSERT ON messages BEGIN SELECT RAISE(ABORT, 'database or disk is full'); END")
	s.Prompt("c", scripted.Say("d")).WantText("not being saved", "disk is full")
	s.Prompt("/save").WantText("Saved 4 messages")
	file.run("DROP TRIGGER refuse")
	s.Prompt("e", scripted.Say("f"))
	file.want(historyTexts, "a b c d e f")
}

func TestSD8_JournalModeIsRespected(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Config("database:\n  journal_mode: delete\n"))
	s := e.NewSession()
	s.Prompt("One", scripted.Say("1"))
	config := filepath.Join(e.Home, "config.yaml")
	e.Write(config, strings.Replace(e.Read(config), "mode: delete", "mode: wal", 1))
	e = e.Restart()
	e.Load(s.ID).Prompt("Two", scripted.Say("2"))
	file := openHistoryFile(t, e.World)
	file.want("PRAGMA journal_mode", "delete")
	file.want(historyTexts, "1 2 One Two")
}

func TestSD9_UnknownDataIsKeptAndAnUnknownLayoutRefused(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	e.NewSession().Prompt("Ours", scripted.Say("ok"))
	file := openHistoryFile(t, e.World)
	file.run(`ALTER TABLE sessions ADD COLUMN mood TEXT; CREATE TABLE novel (x); INSERT INTO novel VALUES ('kept'); UPDATE schema_version SET version = 99;
		INSERT INTO sessions (id, source, title, started_at, ended_at, message_count, mood, model_config) VALUES ('20260101_000000_abcdef', 'cli', 'Theirs', 1, 2, 2, 'calm', '{"odd":1}');
		INSERT INTO messages (session_id, role, timestamp, content) VALUES ('20260101_000000_abcdef', 'user', 1, 'Before'), ('20260101_000000_abcdef', 'assistant', 2, 'Yes')`)
	acptest.Equal(t, "titles", listedTitles(e), "Ours, Theirs")
	s := e.Load("20260101_000000_abcdef")
	s.Prompt("After", scripted.Say("ok"))
	acptest.Equal(t, "prompts", strings.Join(e.LastRequest().Texts("user"), " "), "Before After")
	file.want("SELECT concat_ws(' ', source, mood, model_config->>'odd', x, version) FROM sessions, novel, schema_version WHERE title = 'Theirs'", "cli calm 1 kept 99")

	file.run("ALTER TABLE messages RENAME COLUMN finish_reason TO ending")
	e.NewSession().Prompt("Later", scripted.Say("ok")).WantText("not compatible")
	file.want("SELECT count(*) FROM messages", "6")
}

func TestTurnThatAnotherEditorAddsDuringOursIsSeen(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	s := e.NewSession()
	s.Prompt("One", scripted.Say("1"))
	other := e.Start().Load(s.ID)
	gate, slow := make(chan struct{}), scripted.Say("2")
	slow.Wait = gate
	turn := s.Start("Two", slow)
	e.AwaitRequest(2)
	other.Prompt("Three", scripted.Say("3"))
	close(gate)
	turn.WantStop(acp.StopReasonEndTurn)
	s.Prompt("Four", scripted.Say("4"))
	acptest.Contains(t, strings.Join(e.LastRequest().Texts("user"), " "), "One", "Two", "Three", "Four")
}

func TestTurnWaitsForAnotherProgramsLease(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	s := e.NewSession()
	s.Prompt("One", scripted.Say("1"))
	file := openHistoryFile(t, e.World)
	file.run("CREATE TABLE session_turn_leases (conversation_id TEXT PRIMARY KEY, holder TEXT NOT NULL, acquired_at REAL NOT NULL, expires_at REAL NOT NULL)")
	const take = "INSERT INTO session_turn_leases VALUES (?, ?, 0, 1e12)"
	file.run(take, s.ID, fmt.Sprintf("pid=%d:turn=x:platform=cli", os.Getpid()))
	turn := s.Start("Three", scripted.Say("3"))
	turn.AwaitText("Another Hermes")
	file.run("INSERT INTO messages (session_id, role, timestamp, content) VALUES (?1, 'user', 1, 'Two'), (?1, 'assistant', 1, '2'); DELETE FROM session_turn_leases", s.ID)
	turn.WantStop(acp.StopReasonEndTurn)
	acptest.Equal(t, "prompts", strings.Join(e.LastRequest().Texts("user"), " "), "One Two Three")

	dead := e.Start()
	dead.Kill()
	file.run(take, s.ID, fmt.Sprintf("pid=%d:turn=x:platform=cli", dead.Pid()))
	s.Prompt("Four", scripted.Say("4"))
	file.want("SELECT count(*) FROM session_turn_leases", "0")
}

func TestModelAndEditorSearchPastSessions(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	past := e.NewSession()
	past.Prompt("Where do we deploy?", scripted.Say("To 東京, on kubernetes."))
	past.Prompt("And the secret plan?", scripted.Say("Rewoundword."))
	past.Prompt("/undo")
	s := e.NewSession()
	search := func(args map[string]any) scripted.Result {
		s.Prompt("Recall kubernetes", scripted.Call("session_search", args), scripted.Say("ok"))
		return e.LastResult()
	}
	found := search(map[string]any{"query": "kubernetes"})
	acptest.Equal(t, "sessions other than this one", found.Field("count"), "1")
	acptest.Contains(t, found, ">>>kubernetes<<<", "Where do we deploy?", string(past.ID))
	acptest.Equal(t, "undone turns", search(map[string]any{"query": "rewoundword"}).Field("results"), "[]")
	acptest.Contains(t, search(nil), string(past.ID))
	acptest.Contains(t, search(map[string]any{"session_id": past.ID, "around_message_id": 1, "window": 1}), "東京")
	acptest.Contains(t, search(map[string]any{"session_id": past.ID, "around_message_id": 999}).Field("error"), "no message 999")
	acptest.Contains(t, search(map[string]any{"session_id": "nowhere"}).Field("error"), "no such session")

	acptest.Contains(t, string(e.Call("_hermes/sessions/search", map[string]any{"query": "東京", "cwd": e.Dir}).Result), `"snippet":"To 東京, on`, `"source":"acp"`, string(past.ID))
	acptest.Equal(t, "another folder", string(e.Call("_hermes/sessions/search", map[string]any{"query": "東京", "cwd": e.Home}).Result), `{"sessions":[]}`)
}

func TestForkGoesItsOwnWay(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	s := e.NewSession()
	s.Prompt("Shared", scripted.Say("ok"))
	wantRefusal(t, e.Call("session/fork", map[string]any{"sessionId": "nowhere", "cwd": e.Dir}), "nowhere")
	var fork acp.UnstableForkSessionResponse
	acptest.Equal(t, "error", json.Unmarshal(e.Call("session/fork", map[string]any{"sessionId": s.ID, "cwd": e.Dir}).Result, &fork), nil)
	s.Prompt("Left", scripted.Say("ok"))
	e.Resume(fork.SessionId).Prompt("Right", scripted.Say("ok"))
	acptest.Equal(t, "the fork's prompts", strings.Join(e.LastRequest().Texts("user"), " "), "Shared Right")
	acptest.Equal(t, "titles", listedTitles(e), "Shared #2, Shared")
}

func TestModelWritesTheTitleInTheBackground(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Config("auxiliary:\n  title_generation:\n    language: Dutch\n"))
	gate, title := make(chan struct{}), scripted.Say("Title: \"Parser repareren.\"\nHope this helps")
	title.Wait = gate
	e.Model.Title(title)
	named, renamed := e.NewSession(), e.NewSession()
	named.Prompt("fix it", scripted.Say("Fixed the parser."))
	renamed.Prompt("mine", scripted.Say("ok"))
	renamed.Prompt("more", scripted.Say("ok"))
	acptest.Await(t, "both requests", func() bool { return len(e.Model.TitleRequests()) == 2 })
	acptest.Contains(t, e.Model.TitleRequests()[0].System, "Dutch")
	acptest.Equal(t, "titles", listedTitles(e), "mine, fix it")
	renamed.Prompt("/title mine")
	close(gate)
	e.AwaitMessage("the title", func(m acptest.Message) bool { return strings.Contains(m.Line, "Parser repareren") })
	file := openHistoryFile(t, e.World)
	acptest.Await(t, "both answers", func() bool {
		var calls int
		return file.QueryRow("SELECT sum(api_call_count) FROM sessions").Scan(&calls) == nil && calls == 5
	})
	acptest.Equal(t, "titles", listedTitles(e.Restart()), "mine, Parser repareren")
}

func TestTitleGenerationCanBeTurnedOff(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Config("auxiliary:\n  title_generation:\n    enabled: false\n"))
	s := e.NewSession()
	s.Prompt("One", scripted.Say("1"))
	s.Prompt("Two", scripted.Say("2"))
	s.Close()
	acptest.Equal(t, "requests for a title", len(e.Model.TitleRequests()), 0)
}
