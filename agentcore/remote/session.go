// Package remote runs commands on a host or in a container, through the user's
// own ssh or docker client.
//
// The client only ever starts sh, and all else travels on that shell's input.
// So no command or secret is in an argument list, and when the input closes,
// for whatever reason, the shell ends the command's processes.
package remote

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"hermes-acp/agentcore/shell"
)

// Target is a place to run commands, as the settings describe it.
type Target struct {
	// Where completes "it runs …", and Coverage says what that means for the user's files.
	Where, Coverage string

	// connect starts sh there, once start, if set, has printed a line. That then runs until its input closes.
	connect, start []string
	// folders must exist on this machine before start.
	folders []string
	// dir is where commands begin; "" leaves that to the target.
	dir   string
	env   map[string]string
	login bool
}

// Is reports whether both describe the same place.
func (t Target) Is(other Target) bool {
	return slices.Equal(t.connect, other.connect) && slices.Equal(t.start, other.start) && t.dir == other.dir && maps.Equal(t.env, other.env)
}

// Session is the state that one conversation's commands share on a target.
type Session struct {
	Target
	shell   *shell.Session
	secrets []string

	// starting has room for the one caller that may touch container.
	starting  chan struct{}
	container *client

	mu  sync.Mutex
	cwd string
	// exports is the whole environment that the last command left, and unset what commands removed.
	exports  map[string]string
	unset    []string
	loggedIn bool
}

// NewSession connects to nothing yet. Neither client nor target gets the variables named in secrets.
func NewSession(local *shell.Session, target Target, secrets []string) *Session {
	s := &Session{Target: target, shell: local, secrets: secrets, starting: make(chan struct{}, 1), cwd: target.dir, exports: maps.Clone(target.env)}
	maps.DeleteFunc(s.exports, func(name, _ string) bool { return slices.Contains(secrets, name) })
	return s
}

// Dir returns where a command with that workdir would run, or "" if only the target knows.
func (s *Session) Dir(workdir string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case path.IsAbs(workdir):
		return path.Clean(workdir)
	case path.IsAbs(s.cwd) && !strings.HasPrefix(workdir, "~"):
		return path.Join(s.cwd, workdir)
	}
	return ""
}

// Close stops the container, if there is one.
func (s *Session) Close() {
	s.starting <- struct{}{}
	defer func() { <-s.starting }()
	if s.container != nil {
		s.container.hangUp()
		s.container = nil
	}
}

// Run is shell.Session.Run on the target, in workdir if that is set.
func (s *Session) Run(ctx context.Context, command, workdir string, streams shell.Streams) (shell.Exit, error) {
	container, err := s.ensureStarted(ctx)
	if err != nil {
		return shell.Exit{}, err
	}
	c, err := s.dial(s.connect, container)
	if err != nil {
		return shell.Exit{}, err
	}
	defer c.hangUp()
	defer context.AfterFunc(ctx, c.hangUp)()
	mark := rand.Text()
	script := s.script(command, workdir, mark, streams)
	go send(c, script, streams)
	status, state, err := receive(c.Output, mark, streams.Output)
	switch {
	case ctx.Err() != nil:
		return shell.Exit{}, context.Cause(ctx)
	case err != nil:
		return shell.Exit{}, c.failure("The command did not finish " + s.Where + ", and may have partly run")
	case status == noDirectory:
		return shell.Exit{}, s.lostDirectory(workdir)
	}
	code, err := strconv.Atoi(status)
	return shell.Exit{Code: code, Dir: s.remember(state, workdir == "")}, err
}

// receive copies the command's output, and returns what the script reports after it.
func receive(from io.Reader, mark string, output io.Writer) (status, state string, err error) {
	fence := []byte("\x00" + mark)
	var report bytes.Buffer
	rest, _ := shell.CopyUntil(output, from, fence)
	if _, found := shell.CopyUntil(&report, io.MultiReader(bytes.NewReader(rest), io.LimitReader(from, shell.MaxStateBytes)), fence); !found {
		return "", "", io.ErrUnexpectedEOF
	}
	status, state, _ = strings.Cut(report.String(), "\n")
	return status, state, nil
}

func (s *Session) lostDirectory(workdir string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if lost := s.cwd; workdir == "" && lost != s.dir {
		s.cwd = s.dir
		return fmt.Errorf("The current directory %s no longer exists %s, so nothing ran. The next command starts where the first did.", lost, s.Where)
	}
	return fmt.Errorf("%s is not a directory %s, so nothing ran. Check workdir and terminal.cwd.", cmp.Or(workdir, s.cwd), s.Where)
}

// remember keeps what a command changed, and returns the directory if it moved.
func (s *Session) remember(state string, keepDir bool) (movedTo string) {
	dir, env, complete := shell.ParseState(state)
	s.mu.Lock()
	defer s.mu.Unlock()
	if complete {
		// These belong to one connection.
		maps.DeleteFunc(env, func(name, _ string) bool { return strings.HasPrefix(name, "SSH_") || name == "XDG_SESSION_ID" })
		s.unset = slices.DeleteFunc(slices.AppendSeq(s.unset, maps.Keys(s.exports)), func(name string) bool { _, set := env[name]; return set })
		s.exports, s.loggedIn = env, true
	}
	if !keepDir || !strings.HasPrefix(dir, "/") || dir == s.cwd {
		return ""
	}
	s.cwd = dir
	return dir
}
