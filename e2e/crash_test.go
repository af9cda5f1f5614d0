package e2e

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

// TestCP15_AKillAtAnyMomentLosesNothing makes as many kills as HERMES_ACP_KILLS says.
func TestCP15_AKillAtAnyMomentLosesNothing(t *testing.T) {
	t.Parallel()
	kills, err := strconv.Atoi(cmp.Or(os.Getenv("HERMES_ACP_KILLS"), "9"))
	if err != nil {
		t.Fatal(err)
	}
	const perHome = 9
	for first := 0; first < kills; first += perHome {
		t.Run(fmt.Sprint(first), func(t *testing.T) {
			t.Parallel()
			c := &crashes{t: t, random: rand.New(rand.NewPCG(uint64(first), 0))}
			c.world = acptest.NewWorld(t, acptest.Config("checkpoints: {max_snapshots: 1, auto_prune: false}"))
			for _, phase := range crashPhases {
				c.round(phase, false) // to learn how long it takes
			}
			for i := range min(perHome, kills-first) {
				c.round(crashPhases[i%len(crashPhases)], true)
			}
		})
	}
}

var crashPhases = []string{"write", "restore", "prune"}

type crashes struct {
	t      *testing.T
	world  *acptest.World
	random *rand.Rand
	rounds int
	took   map[string]time.Duration
}

// interrupt lets work run to its end, or kills it at a random moment of its usual length.
func (c *crashes) interrupt(phase string, kill bool, wait, end func()) {
	start := time.Now()
	if !kill {
		wait()
		if c.took == nil {
			c.took = map[string]time.Duration{}
		}
		c.took[phase] = time.Since(start)
		return
	}
	time.Sleep(time.Duration(c.random.Int64N(int64(c.took[phase]))))
	end()
}

func (c *crashes) round(phase string, kill bool) {
	w := c.world
	c.rounds++
	var patch strings.Builder
	for i := range 12 {
		w.Write(fmt.Sprintf("src/%d.txt", i), "top\n"+noise(c.random.Uint64(), 20_000)+"\nmiddle\nbottom\n")
		if i%2 == 0 {
			fmt.Fprintf(&patch, "*** Update File: src/%d.txt\n-top\n+agent\n*** Add File: new/%d.txt\n+made\n", i, i)
		}
	}
	want := w.Tree(".")
	e := w.Start()
	s := e.NewSession()
	s.SetMode("dont_ask")
	pidFile := filepath.Join(w.UserHome, fmt.Sprint("pid", c.rounds))
	work := scripted.Together(scripted.Patch("*** Begin Patch\n"+patch.String()+"*** End Patch"),
		scripted.Run("echo $$ >"+pidFile+"; rm src/1.txt; mv src/3.txt moved; echo more >>src/5.txt"))
	// Not a script, of which a kill would leave steps for the next round.
	w.Model.Otherwise(scripted.Step{Compute: func(r scripted.Request) scripted.Step {
		if r.Last().Text == "Work" {
			return work
		}
		return finished
	}})
	s.Prompt("Begin")
	turn := s.Start("Work")
	c.interrupt("write", kill && phase == "write", func() { turn.Wait() }, e.Kill)

	switch phase {
	case "restore":
		w.Write("src/0.txt", strings.Replace(w.Read("src/0.txt"), "bottom", "mine", 1))
		want["src/0.txt"] = strings.Replace(want["src/0.txt"], "bottom", "mine", 1)
		turn := s.Start("/rollback 1 --files")
		c.interrupt(phase, kill, func() { turn.Wait() }, e.Kill)
	case "prune":
		e.CloseInput()
		e.AwaitExit()
		// Two at once, of which one may die.
		pruning, other := w.Spawn("checkpoints", "prune"), w.Spawn("checkpoints", "prune")
		c.interrupt(phase, kill, func() { _ = pruning.Wait() }, func() { _, _ = pruning.Process.Kill(), pruning.Wait() })
		if err := other.Wait(); err != nil {
			c.t.Fatal("the other prune: ", err)
		}
	}
	e.Kill()
	if w.Exists(pidFile) && w.Read(pidFile) != "" {
		w.AwaitGone(w.AwaitPid(pidFile))
	}
	wantSuccess(c.t, w.Run("checkpoints", "check"), "sound")

	e = w.Start()
	e.Load(s.ID).Prompt("/rollback 1 --files")
	got := w.Tree(".")
	// A kill between naming a finished temporary file and renaming it leaves that file, and loses nothing.
	maps.DeleteFunc(got, func(name, _ string) bool {
		return strings.Contains(name, ".hermes-") && os.Remove(w.Path(name)) == nil
	})
	if !maps.Equal(got, want) {
		c.t.Fatalf("round %d (%s): after the rollback the files are %v, want %v", c.rounds, phase, sizes(got), sizes(want))
	}
	e.Kill()
}

func sizes(files acptest.Files) map[string]int {
	lengths := map[string]int{}
	for name, text := range files {
		lengths[name] = len(text)
	}
	return lengths
}
