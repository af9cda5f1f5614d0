package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"hermes-acp/agentcore/sandbox"
)

// Program is a helper process that is spoken to through its standard input and output.
type Program struct {
	Name string
	Args []string
	Dir  string
	// Keep chooses the variables of the login environment that it gets, and Add sets others.
	Keep   func(name string) bool
	Add    map[string]string
	Stderr io.Writer
	// Box, if set, confines it.
	Box *sandbox.Box
}

// Process is a running Program. The caller closes both pipes.
type Process struct {
	Input, Output *os.File

	exited chan struct{}
	code   int
	// release runs once all its processes have ended.
	release func()
}

// Wait returns the exit code, once standard error has been copied.
func (p *Process) Wait() int {
	<-p.exited
	return p.code
}

// Start runs a program until it exits, ctx ends or the session closes. Then all
// that it started is ended too.
func (s *Session) Start(ctx context.Context, p Program) (*Process, error) {
	// A program needs no shell, so only the context's end stops it here.
	if err := s.login.wait(ctx); err != nil && ctx.Err() != nil {
		return nil, err
	}
	env := maps.Clone(s.login.env)
	maps.DeleteFunc(env, func(name, _ string) bool { return !p.Keep(name) })
	maps.Copy(env, p.Add)
	path, err := findProgram(p.Name, p.Dir, env["PATH"])
	if err != nil {
		return nil, err
	}
	cmd := &exec.Cmd{Path: path, Args: append([]string{path}, p.Args...), Dir: p.Dir, Env: env.pairs(), Stderr: p.Stderr, WaitDelay: lateOutput}
	release := func() {}
	if p.Box != nil {
		sandbox.Adapt(env)
		confined, err := confine(ctx, p.Box, p.Dir, env.pairs(), nil)
		if err != nil {
			return nil, err
		}
		cmd.Path, cmd.Args, cmd.Env, cmd.ExtraFiles = confined.Argv[0], append(confined.Argv, cmd.Args...), nil, confined.Files
		release = confined.Close
	}
	return s.startWithPipes(ctx, cmd, release)
}

func (s *Session) startWithPipes(ctx context.Context, cmd *exec.Cmd, release func()) (*Process, error) {
	theirInput, input, inputErr := os.Pipe()
	output, theirOutput, outputErr := os.Pipe()
	defer theirInput.Close()
	defer theirOutput.Close()
	process := &Process{Input: input, Output: output, exited: make(chan struct{}), release: release}
	err := errors.Join(inputErr, outputErr)
	if err == nil {
		cmd.Stdin, cmd.Stdout = theirInput, theirOutput
		err = s.startPiped(ctx, process, cmd)
	}
	if err != nil {
		release()
		input.Close()
		output.Close()
		return nil, err
	}
	return process, nil
}

func (s *Session) startPiped(ctx context.Context, process *Process, cmd *exec.Cmd) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed.Err() != nil {
		return ErrClosed
	}
	s.started++
	mark := fmt.Sprintf("%s.%d.", s.id, s.started)
	cmd.Env = append(cmd.Env, markVariable+"="+mark)
	tree, err := startTree(cmd, mark, s.login.watchdog)
	if err != nil {
		return err
	}
	s.jobs.Go(func() {
		defer process.release()
		defer tree.release()
		go func() {
			process.code = tree.waitForLeader()
			close(process.exited)
		}()
		select {
		case <-process.exited:
		case <-ctx.Done():
		case <-s.closed.Done():
		}
		tree.end()
	})
	return nil
}

// findProgram searches the login PATH, which exec.LookPath alone would not.
func findProgram(name, dir, searchPath string) (string, error) {
	if filepath.Base(name) != name {
		if !filepath.IsAbs(name) {
			name = filepath.Join(dir, name)
		}
		return exec.LookPath(name)
	}
	for folder := range strings.SplitSeq(searchPath, string(os.PathListSeparator)) {
		if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil && filepath.IsAbs(folder) {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not on the PATH; install it, or give its full path", name)
}
