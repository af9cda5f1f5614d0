package e2e

import (
	"cmp"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/acp-go-sdk"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

// TestSoak runs as many turns as HERMES_ACP_SOAK says, in four processes on one home.
func TestSoak(t *testing.T) {
	t.Parallel()
	turns, err := strconv.Atoi(cmp.Or(os.Getenv("HERMES_ACP_SOAK"), "120"))
	if err != nil {
		t.Fatal(err)
	}
	const processes = 4
	w := acptest.NewWorld(t, acptest.Config("checkpoints: {max_total_size_mb: 1}"))
	w.Model.Otherwise(scripted.Step{Compute: soakAnswer})
	soakers := make([]*soaker, processes)
	var running sync.WaitGroup
	for i := range soakers {
		s := &soaker{t: t, name: fmt.Sprint("p", i), mortal: i%2 == 1, random: rand.New(rand.NewPCG(uint64(i), 0)), want: map[string]string{}}
		w.Write(s.name+"/start.txt", "")
		s.editor, soakers[i] = w.Start(), s
		running.Go(func() { s.run(turns / processes) })
	}
	running.Wait()

	wantSuccess(t, w.Run("checkpoints", "check"), "sound")
	db, err := sql.Open("sqlite", filepath.Join(w.Home, "state.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	var verdict string
	_, err = db.Exec(`INSERT INTO messages_fts (messages_fts, rank) VALUES ('integrity-check', 1);
		INSERT INTO messages_fts_trigram (messages_fts_trigram, rank) VALUES ('integrity-check', 1)`)
	if err = cmp.Or(err, db.QueryRow(`PRAGMA integrity_check`).Scan(&verdict)); err != nil || verdict != "ok" {
		t.Fatalf("state.db is %q: %v", verdict, err)
	}
	for _, s := range soakers {
		s.verifyHistory(db)
	}
}

// soakAnswer acts on a prompt of the form "KIND NAME".
func soakAnswer(r scripted.Request) scripted.Step {
	prompts := r.Texts("user")
	words := strings.Fields(prompts[len(prompts)-1])
	kind, name := words[len(words)-2], words[len(words)-1]
	switch first := r.Last().Role == "user"; {
	case kind == "fault":
		return scripted.Fail(http.StatusBadRequest, "no")
	case kind == "cancel" && first:
		return scripted.Run("sleep 600")
	case kind == "command" && first:
		return scripted.Run("echo " + name + " > made.txt")
	case kind == "edit" && first, kind == "kill" && first:
		return scripted.Write(name[len(name)-1:]+".txt", noise(rand.Uint64(), 4000))
	}
	return scripted.Say("answer ", name)
}

type soaker struct {
	t       *testing.T
	name    string
	mortal  bool
	random  *rand.Rand
	editor  *acptest.Editor
	session *acptest.Session
	// want has the kind of each turn, by name.
	want map[string]string
}

func (s *soaker) run(turns int) {
	const turnsPerSession = 25
	var early acptest.Resources
	for i := range turns {
		if i%turnsPerSession == 0 {
			if s.session != nil {
				s.session.Close()
			}
			s.session = s.editor.NewSessionIn(s.name)
			s.session.SetMode("dont_ask")
		}
		kinds := []string{"chat", "chat", "chat", "edit", "edit", "edit", "command", "command", "fault", "cancel", "undo"}
		if s.mortal {
			kinds = append(kinds, "kill")
		}
		s.turn(kinds[s.random.IntN(len(kinds))], fmt.Sprintf("%s-%d", s.name, i))
		if i == turns/4 {
			early = s.editor.Resources()
		}
	}
	if s.mortal {
		return
	}
	s.session.Close()
	late := s.editor.Resources()
	goroutines := s.editor.EndAndCountGoroutines()
	s.t.Logf("%s: %+v after a quarter, %+v and %d goroutines at the end", s.name, early, late, goroutines)
	// Pools are still filling after a quarter of a short run, and the race detector has memory of its own.
	grew := turns > 500 && late.PrivateKB > early.PrivateKB*3/2
	if grew || late.Descriptors > 60 || late.Children > 1 || goroutines > 60 {
		s.t.Errorf("%s leaks", s.name)
	}
}

func (s *soaker) turn(kind, name string) {
	s.want[name] = kind
	turn := s.session.Start(kind + " " + name)
	switch kind {
	case "fault":
		turn.WantError()
	case "cancel":
		turn.Await("the command", func() bool { return len(turn.Calls()) > 0 })
		s.session.Cancel()
		turn.WantStop(acp.StopReasonCancelled)
	case "kill":
		time.Sleep(time.Duration(s.random.Int64N(int64(10 * time.Millisecond))))
		s.editor.Kill()
		s.editor = s.editor.Start()
		s.session = s.editor.NewSessionIn(s.name)
		s.session.SetMode("dont_ask")
	case "undo":
		turn.WantStop(acp.StopReasonEndTurn)
		s.session.Prompt("/rollback 1").WantText("No longer counted")
		s.session.Prompt("/redo").WantText("1 turn back")
	default:
		turn.WantStop(acp.StopReasonEndTurn).WantText("answer " + name)
	}
}

// verifyHistory wants every prompt and answer once. Those of a killed turn may be missing.
func (s *soaker) verifyHistory(db *sql.DB) {
	stored := map[string]int{}
	rows, err := db.Query(`SELECT content FROM messages WHERE active AND role <> 'tool' AND content LIKE ?`, "% "+s.name+"-%")
	if err != nil {
		s.t.Fatal(err)
	}
	defer rows.Close()
	for text := ""; rows.Next() && rows.Scan(&text) == nil; {
		stored[text]++
	}
	if rows.Err() != nil {
		s.t.Fatal(rows.Err())
	}
	for name, kind := range s.want {
		prompts, answers, wantAnswers := stored[kind+" "+name], stored["answer "+name], 1
		if kind == "fault" || kind == "cancel" {
			wantAnswers = 0
		}
		if kind == "kill" && (prompts > 1 || answers > prompts) || kind != "kill" && (prompts != 1 || answers != wantAnswers) {
			s.t.Errorf("%s %s is stored with %d prompts and %d answers", kind, name, prompts, answers)
		}
	}
}
