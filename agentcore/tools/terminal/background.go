package terminal

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"hermes-acp/agentcore/approval"
	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/sandbox"
	"hermes-acp/agentcore/shell"
	"hermes-acp/agentcore/tools"
	"hermes-acp/agentcore/tools/capture"
)

var notifications = config.Declare("display.background_process_notifications", "all",
	"Notices about background processes: `all`, `result` (only their end), `error` (only failures) or `off`.")

const (
	maxRunning = 16
	// maxKept counts finished processes too.
	maxKept      = 64
	logBytes     = 200_000
	previewBytes = 2000
	// maxUnread is how many writes may wait for a process that does not read.
	maxUnread = 16
	maxNews   = 32
)

const backgroundCoverage = "Checkpoints do not cover what a background process changes once it has started, so /rollback may not undo it. " +
	"What it changes while another command runs is recorded as that command's. /stop ends it."

var errKilled = errors.New("killed")

// process is a command in the background.
type process struct {
	id      string
	effect  approval.Effect
	started time.Time
	log     *capture.Buffer
	kill    func()
	// awaited is true while the model is about to learn of its end anyway.
	awaited atomic.Bool

	mu sync.Mutex
	// input is nil once closed.
	input chan string

	// The fields below are set once done is closed.
	done chan struct{}
	code int
	err  error
}

func (p *process) running() bool {
	select {
	case <-p.done:
		return false
	default:
		return true
	}
}

// processes are a session's, oldest first.
type processes struct {
	mu     sync.Mutex
	all    []*process
	closed bool
	// news is what the model has yet to be told.
	news []string
}

func (ps *processes) list() []*process {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	return slices.Clone(ps.all)
}

func (ps *processes) add(p *process) error {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	finished := func(p *process) bool { return !p.running() }
	switch {
	case ps.closed:
		return shell.ErrClosed
	case len(slices.DeleteFunc(slices.Clone(ps.all), finished)) >= maxRunning:
		return fmt.Errorf("%d background processes are running, which is the limit, so nothing ran. Kill one first.", maxRunning)
	case len(ps.all) >= maxKept:
		oldest := slices.IndexFunc(ps.all, finished)
		ps.all = slices.Delete(ps.all, oldest, oldest+1)
	}
	ps.all = append(ps.all, p)
	return nil
}

func (ps *processes) report(text string) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	ps.news = append(ps.news[max(0, len(ps.news)+1-maxNews):], text)
}

func (ps *processes) killAll() (count int) {
	running := slices.DeleteFunc(ps.list(), func(p *process) bool { return !p.running() })
	for _, p := range running {
		p.kill()
	}
	for _, p := range running {
		<-p.done
	}
	return len(running)
}

func (ps *processes) close() {
	ps.mu.Lock()
	ps.closed = true
	ps.mu.Unlock()
	ps.killAll()
}

// Stop ends the background processes, and returns how many were running.
func (t *Terminal) Stop() int { return t.processes.killAll() }

// Report keeps news of other background work for the model.
func (t *Terminal) Report(text string) { t.processes.report(text) }

// TakeNews returns what has happened in the background since it was last called.
func (t *Terminal) TakeNews() (news []string) {
	t.processes.mu.Lock()
	defer t.processes.mu.Unlock()
	news, t.processes.news = t.processes.news, nil
	return news
}

func (t *Terminal) runInBackground(call tools.Call, c *command, args arguments) (tools.Result, error) {
	ctx, cancel := context.WithCancelCause(context.Background())
	var id [6]byte
	rand.Read(id[:])
	input := make(chan string, maxUnread)
	p := &process{
		id: fmt.Sprintf("proc_%x", id), effect: c.effect, started: time.Now(), log: capture.New(logBytes),
		kill: func() { cancel(errKilled) }, input: input, done: make(chan struct{}),
	}
	if err := t.processes.add(p); err != nil {
		cancel(nil)
		return tools.Result{}, err
	}
	t.tellOnce(backgroundCoverage)
	output := io.MultiWriter(p.log, newWatcher(args.WatchPatterns, func(line string) { t.announceMatch(p, line) }))
	go func() {
		defer close(p.done)
		defer cancel(nil)
		exit, err := c.run(ctx, call.Env, shell.Streams{Output: output, Input: input, Terminal: args.PTY})
		p.code, p.err = exit.Code, err
		t.announceEnd(p, args.NotifyOnComplete)
	}()
	return tools.Result{Value: result{Output: "Started in the background as " + p.id + ".", SessionID: p.id}}, nil
}

func (p *process) title() string {
	return fmt.Sprintf("Background process %s (%s)", p.id, headline(p.effect.Command))
}

// ending completes "the process …".
func (p *process) ending() string {
	switch {
	case errors.Is(p.err, errKilled):
		return "was stopped."
	case p.err != nil:
		return "failed: " + p.err.Error()
	}
	return fmt.Sprintf("exited with code %d.", p.code)
}

// Quoted keeps what a program printed from passing for part of a note to the model.
func Quoted(text string) []byte {
	quoted, _ := json.Marshal(text) // a string cannot fail
	return quoted
}

func (t *Terminal) announceEnd(p *process, withOutput bool) {
	text := p.title() + " " + p.ending()
	level := notifications.Get(t.Config())
	if level != "off" && level != "false" && !errors.Is(p.err, errKilled) && (level != "error" || p.code != 0 || p.err != nil) {
		defer t.Tell(text) // By then the model's note is in place.
	}
	if p.awaited.Load() {
		return
	}
	if withOutput {
		text += fmt.Sprintf(" The end of its output: %s", Quoted(p.preview()))
	}
	if p.effect.Sandboxed {
		text += " " + sandbox.Advice(p.code, p.preview())
	}
	t.processes.report(text)
}

func (t *Terminal) announceMatch(p *process, line string) {
	t.processes.report(fmt.Sprintf("%s printed a watched pattern: %s", p.title(), Quoted(line)))
	if notifications.Get(t.Config()) == "all" {
		t.Tell(p.title() + " printed: " + line)
	}
}

func (p *process) preview() string { return p.log.Tail(previewBytes) }
