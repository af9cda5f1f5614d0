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
}

// Start runs a program until it exits, ctx ends or the session closes. Then all
// that it started is ended too. The caller closes both pipes.
func (s *Session) Start(ctx context.Context, p Program) (input, output *os.File, err error) {
	if err := s.login.wait(ctx); err != nil {
		return nil, nil, err
	}
	env := maps.Clone(s.login.env)
	maps.DeleteFunc(env, func(name, _ string) bool { return !p.Keep(name) })
	maps.Copy(env, p.Add)
	path, err := findProgram(p.Name, p.Dir, env["PATH"])
	if err != nil {
		return nil, nil, err
	}
	theirInput, input, inputErr := os.Pipe()
	output, theirOutput, outputErr := os.Pipe()
	defer theirInput.Close()
	defer theirOutput.Close()
	if err = errors.Join(inputErr, outputErr); err == nil {
		err = s.startPiped(ctx, &exec.Cmd{
			Path: path, Args: append([]string{path}, p.Args...), Dir: p.Dir, Env: env.pairs(),
			Stdin: theirInput, Stdout: theirOutput, Stderr: p.Stderr, WaitDelay: lateOutput,
		})
	}
	if err != nil {
		input.Close()
		output.Close()
		return nil, nil, err
	}
	return input, output, nil
}

func (s *Session) startPiped(ctx context.Context, cmd *exec.Cmd) error {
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
		defer tree.release()
		exited := make(chan struct{})
		go func() {
			tree.waitForLeader()
			close(exited)
		}()
		select {
		case <-exited:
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
