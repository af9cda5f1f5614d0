// Package shell runs commands as the user's own shell would.
//
// Every command gets a fresh shell, so a stuck one cannot spoil the next. What
// persists is data: a Session's directory and exports. Plan fixes where and
// with what a command would run, so that it can be judged; Run does just that.
// Only job.go starts processes, from an argument list and an environment.
package shell

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"hermes-acp/agentcore/sandbox"
)

// ErrClosed is the error of a command whose Session has been closed.
var ErrClosed = errors.New("The session is closed.")

// ErrNUL refuses a command that no shell could be given.
var ErrNUL = errors.New("A command cannot contain a NUL character. Write it as printf '\\0'.")

// Session is the state that one conversation's commands share.
type Session struct {
	login *Login
	root  string
	id    string

	closed     context.Context
	markClosed context.CancelCauseFunc
	jobs       sync.WaitGroup

	mu          sync.Mutex
	dir, oldDir string
	exports     exports
	// confined is what sandboxed commands changed, kept apart so that it reaches
	// no other. Its dir is empty while they are in the workspace, and so in s.dir.
	confined struct {
		dir     string
		exports exports
	}
	started int
}

// NewSession returns a session whose first command starts in dir.
func NewSession(login *Login, dir string) *Session {
	s := &Session{login: login, root: dir, dir: dir, id: rand.Text(), exports: exports{}}
	s.confined.exports = exports{}
	s.closed, s.markClosed = context.WithCancelCause(context.Background())
	return s
}

// Request is a command that someone wants to run.
type Request struct {
	Command string
	// Dir, if set, is this command's own directory, relative to the session's.
	Dir string
	// Add holds variables to set on top of the login environment.
	Add map[string]string
	// Withhold names variables that the command never gets.
	Withhold []string
	// Box, if set, confines the command.
	Box *sandbox.Box
}

// Plan is a command with the directory and environment that it will get.
type Plan struct {
	Command string
	Dir     string
	// EnvChanged is true if earlier commands have changed the exports.
	EnvChanged bool
	// Caveat, if set, says why the login environment is incomplete.
	Caveat string

	base, env environment
	ownDir    bool
	box       *sandbox.Box
}

// Streams are how a command meets the outside.
type Streams struct {
	// Output gets both standard output and standard error.
	Output io.Writer
	// Input, if set, makes it a background command: it reads what is sent until the
	// channel is closed, waits for its own jobs, and leaves the session's state alone.
	Input <-chan string
	// Terminal gives it a pseudo-terminal.
	Terminal bool
}

// Env returns the command's environment as sorted NAME=value pairs.
func (p *Plan) Env() []string { return p.env.pairs() }

// Plan works out how a request would run. It waits for the login environment.
func (s *Session) Plan(ctx context.Context, r Request) (*Plan, error) {
	if strings.ContainsRune(r.Command, 0) {
		return nil, ErrNUL
	}
	if err := s.login.wait(ctx); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	dir, err := s.startDir(r.Dir, r.Box)
	if err != nil {
		return nil, err
	}
	base := maps.Clone(s.login.env)
	changes := s.exports
	if r.Box != nil {
		base, changes = s.exports.applyTo(base), s.confined.exports
		sandbox.Adapt(base)
	}
	maps.Copy(base, r.Add)
	env := changes.applyTo(base)
	base.remove(r.Withhold)
	env.remove(r.Withhold)
	return &Plan{
		Command: r.Command, Dir: dir, EnvChanged: r.Box != nil || !maps.Equal(base, env), Caveat: s.login.caveat,
		base: base, env: env, ownDir: r.Dir != "", box: r.Box,
	}, nil
}

func (s *Session) startDir(own string, box *sandbox.Box) (string, error) {
	dir := s.login.env.expandHome(own)
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(s.currentDir(box), dir)
	}
	onHost := dir
	if box != nil {
		onHost = box.HostPath(dir)
	}
	if info, err := os.Stat(onHost); err == nil && info.IsDir() {
		return filepath.Clean(dir), nil
	}
	if own != "" || dir == filepath.Clean(s.root) {
		return "", fmt.Errorf("%s is not a directory, so nothing ran. Give one that exists.", dir)
	}
	s.dir, s.confined.dir = s.root, ""
	return "", fmt.Errorf("The current directory %s no longer exists, so nothing ran. The next command starts in %s.", dir, s.root)
}

func (s *Session) currentDir(box *sandbox.Box) string {
	if box != nil && s.confined.dir != "" {
		return s.confined.dir
	}
	return s.dir
}

// Exit is how a command ended.
type Exit struct {
	// Code is 128 plus the signal's number if a signal ended the shell.
	Code int
	// Dir is where the next command starts, if this one changed that.
	Dir string
}

// Run runs a plan, with the NAME=value pairs of once set for it alone. It
// returns when the shell exits; what that left running lives until Close. If ctx ends first, so does
// every process of the command, and the error is the context's cause.
func (s *Session) Run(ctx context.Context, plan *Plan, once []string, streams Streams) (Exit, error) {
	if err := context.Cause(ctx); err != nil {
		return Exit{}, err
	}
	file, err := newExchange(plan.Command)
	if err != nil {
		return Exit{}, err
	}
	defer file.remove()
	l, release, err := s.launchFor(ctx, plan, once, file, streams)
	if err != nil {
		return Exit{}, err
	}
	defer release()
	job, err := s.start(l)
	if err != nil {
		return Exit{}, err
	}
	code, err := job.wait(ctx)
	if plan.box != nil {
		job.tree.end() // Nothing may be left inside when its mounts are given up.
	}
	if err != nil {
		return Exit{}, err
	}
	exit := Exit{Code: code}
	if after, ok := file.state(); ok && streams.Input == nil {
		exit.Dir = s.remember(plan, parseEnvironment(once), after)
	}
	return exit, nil
}

// launchFor's release must be called when the command has ended.
func (s *Session) launchFor(ctx context.Context, plan *Plan, once []string, file *exchange, streams Streams) (l launch, release func(), err error) {
	s.mu.Lock()
	env := append(plan.Env(), "PWD="+plan.Dir, "OLDPWD="+s.oldDir)
	s.mu.Unlock()
	l = launch{
		argv: file.argv(s.login.shell), dir: plan.Dir, env: append(env, once...),
		input: file.File, output: streams.Output, typed: streams.Input, terminal: streams.Terminal,
	}
	script, path := &l.argv[2], &l.argv[4]
	if streams.Input != nil {
		*script = BackgroundWrapper
	} else if streams.Terminal {
		*script = ForegroundWrapper
	}
	if plan.box == nil {
		return l, func() {}, nil
	}
	confined, err := confine(ctx, plan.box, plan.Dir, l.env, file.File)
	if err != nil {
		return l, nil, err
	}
	*path = sandbox.SharedFile
	l.argv, l.dir, l.env, l.files = append(confined.Argv, l.argv...), "/", nil, confined.Files
	return l, confined.Close, nil
}

func confine(ctx context.Context, box *sandbox.Box, dir string, env []string, shared *os.File) (*sandbox.Launch, error) {
	confined, err := box.Confine(ctx, dir, env, shared)
	if err != nil {
		return nil, fmt.Errorf("Nothing ran, because the sandbox could not be set up: %w", err)
	}
	return confined, nil
}

func (s *Session) start(l launch) (*job, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed.Err() != nil {
		return nil, ErrClosed
	}
	s.started++
	l.mark, l.watchdog = fmt.Sprintf("%s.%d.", s.id, s.started), s.login.watchdog
	job, err := startJob(s.closed, l)
	if err != nil {
		return nil, fmt.Errorf("The shell could not start: %w", err)
	}
	s.jobs.Go(job.supervise)
	return job, nil
}

// remember keeps what a command changed, and returns the directory if it moved.
func (s *Session) remember(plan *Plan, once environment, after state) (movedTo string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	changes := s.exports
	if plan.box != nil {
		changes = s.confined.exports
	}
	for name := range plan.env.differences(after.env) {
		if _, temporary := once[name]; !temporary {
			changes.record(name, plan.base, after.env)
		}
	}
	if plan.ownDir || after.dir == plan.Dir {
		return ""
	}
	if plan.box != nil && !plan.box.Shares(after.dir) {
		s.confined.dir = after.dir
	} else {
		s.dir, s.oldDir, s.confined.dir = after.dir, plan.Dir, ""
	}
	return after.dir
}

// Close ends every process that the session's commands started.
func (s *Session) Close() {
	s.mu.Lock()
	s.markClosed(ErrClosed)
	used := s.started > 0
	s.mu.Unlock()
	if used {
		endMarked(s.id + ".")
	}
	s.jobs.Wait()
}
