package remote

import (
	"bufio"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"hermes-acp/agentcore/shell"
	"hermes-acp/agentcore/tools/capture"
)

// hangUpLimit is how long a client may take to exit once its input is closed.
const hangUpLimit = 3 * time.Second

// client is a running ssh or docker.
type client struct {
	*shell.Process
	name, container string
	complaints      *capture.Buffer
	exited          chan struct{}
	// hangUp closes the input, and returns when the client has exited or been ended.
	hangUp func()
}

func (s *Session) dial(argv []string, container string) (*client, error) {
	if at := slices.Index(argv, containerName); at >= 0 {
		argv = slices.Concat(argv[:at], []string{container}, argv[at+1:])
	}
	c := &client{name: argv[0], container: container, complaints: capture.New(2000), exited: make(chan struct{})}
	ctx, end := context.WithCancel(context.Background())
	var err error
	c.Process, err = s.shell.Start(ctx, shell.Program{
		Name: argv[0], Args: argv[1:], Dir: os.TempDir(), Stderr: c.complaints,
		Keep: func(name string) bool { return !slices.Contains(s.secrets, name) },
	})
	if err != nil {
		end()
		return nil, fmt.Errorf("Nothing ran %s: %w", s.Where, err)
	}
	go func() {
		c.Wait()
		close(c.exited)
	}()
	c.hangUp = sync.OnceFunc(func() {
		c.Input.Close()
		select {
		case <-c.exited:
		case <-time.After(hangUpLimit):
		}
		end()
		<-c.exited
		c.Output.Close()
	})
	return c, nil
}

func (c *client) failure(what string) error {
	c.hangUp()
	return fmt.Errorf("%s. %s exited with code %d: %s", what, c.name, c.Wait(), c.complaints.Extract())
}

// ensureStarted returns the name of the target's container, which it starts, again if it has stopped.
func (s *Session) ensureStarted(ctx context.Context) (container string, err error) {
	if s.start == nil {
		return "", nil
	}
	select {
	case s.starting <- struct{}{}:
		defer func() { <-s.starting }()
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
	if s.container != nil {
		select {
		case <-s.container.exited:
			s.container.hangUp()
		default:
			return s.container.container, nil
		}
	}
	container = "hermes-acp-" + strings.ToLower(rand.Text())
	s.container, err = s.startContainer(ctx, container)
	return container, err
}

func (s *Session) startContainer(ctx context.Context, name string) (*client, error) {
	for _, folder := range s.folders {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return nil, err
		}
	}
	c, err := s.dial(s.start, name)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, c.hangUp)()
	if _, err := bufio.NewReader(c.Output).ReadSlice('\n'); err != nil || ctx.Err() != nil {
		failure := c.failure("Nothing ran, because the container did not start")
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		return nil, failure
	}
	go func() { _, _ = io.Copy(io.Discard, c.Output) }()
	return c, nil
}
