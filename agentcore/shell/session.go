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
)

// ErrClosed is the error of a command whose Session has been closed.
var ErrClosed = errors.New("The session is closed.")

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
	started     int
}

// NewSession returns a session whose first command starts in dir.
func NewSession(login *Login, dir string) *Session {
	s := &Session{login: login, root: dir, dir: dir, id: rand.Text(), exports: exports{}}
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
}

// Env returns the command's environment as sorted NAME=value pairs.
func (p *Plan) Env() []string { return p.env.pairs() }

// Plan works out how a request would run. It waits for the login environment.
func (s *Session) Plan(ctx context.Context, r Request) (*Plan, error) {
	if strings.ContainsRune(r.Command, 0) {
		return nil, errors.New("A command cannot contain a NUL character. Write it as printf '\\0'.")
	}
	if err := s.login.wait(ctx); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	dir, err := s.startDir(r.Dir)
	if err != nil {
		return nil, err
	}
	base := maps.Clone(s.login.env)
	maps.Copy(base, r.Add)
	env := s.exports.applyTo(base)
	base.remove(r.Withhold)
	env.remove(r.Withhold)
	return &Plan{
		Command: r.Command, Dir: dir, EnvChanged: !maps.Equal(base, env), Caveat: s.login.caveat,
		base: base, env: env, ownDir: r.Dir != "",
	}, nil
}

func (s *Session) startDir(own string) (string, error) {
	dir := s.login.env.expandHome(own)
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(s.dir, dir)
	}
	if info, err := os.Stat(dir); err == nil && info.IsDir() {
		return filepath.Clean(dir), nil
	}
	if own != "" || dir == filepath.Clean(s.root) {
		return "", fmt.Errorf("%s is not a directory, so nothing ran. Give one that exists.", dir)
	}
	s.dir = s.root
	return "", fmt.Errorf("The current directory %s no longer exists, so nothing ran. The next command starts in %s.", dir, s.root)
}

// Exit is how a command ended.
type Exit struct {
	// Code is 128 plus the signal's number if a signal ended the shell.
	Code int
	// Dir is where the next command starts, if this one changed that.
	Dir string
}

// Run runs a plan, with the NAME=value pairs of once set for it alone, and
// writes both of its output streams to output. It returns when the shell
// exits; what that left running lives until Close. If ctx ends first, so does
// every process of the command, and the error is the context's cause.
func (s *Session) Run(ctx context.Context, plan *Plan, once []string, output io.Writer) (Exit, error) {
	if err := context.Cause(ctx); err != nil {
		return Exit{}, err
	}
	file, err := newExchange(plan.Command)
	if err != nil {
		return Exit{}, err
	}
	defer file.remove()
	job, err := s.start(plan, once, file, output)
	if err != nil {
		return Exit{}, err
	}
	code, err := job.wait(ctx)
	if err != nil {
		return Exit{}, err
	}
	exit := Exit{Code: code}
	if after, ok := file.state(); ok {
		exit.Dir = s.remember(plan, parseEnvironment(once), after)
	}
	return exit, nil
}

func (s *Session) start(plan *Plan, once []string, file *exchange, output io.Writer) (*job, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed.Err() != nil {
		return nil, ErrClosed
	}
	s.started++
	env := append(plan.Env(), "PWD="+plan.Dir, "OLDPWD="+s.oldDir)
	job, err := startJob(s.closed, launch{
		argv: file.argv(s.login.shell), dir: plan.Dir, env: append(env, once...), input: file.File, output: output,
		mark: fmt.Sprintf("%s.%d.", s.id, s.started), watchdog: s.login.watchdog,
	})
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
	for name := range plan.env.differences(after.env) {
		if _, temporary := once[name]; !temporary {
			s.exports.record(name, plan.base, after.env)
		}
	}
	if plan.ownDir || after.dir == plan.Dir {
		return ""
	}
	s.dir, s.oldDir = after.dir, plan.Dir
	return s.dir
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
