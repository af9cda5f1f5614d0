package shell

import (
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/creack/pty"
)

// endOfInput is the character that ends a terminal's input.
const endOfInput = "\x04"

// ends are the descriptors between us and a job.
type ends struct {
	// reader is our end of the job's output, and writer its own.
	reader, writer *os.File
	// keyboard is our end of its input, if it takes any. In a terminal it is
	// the reader; otherwise theirInput is the other end of the pipe.
	keyboard, theirInput *os.File
}

// connect gives cmd its standard streams.
func (l launch) connect(cmd *exec.Cmd) (e ends, err error) {
	if l.terminal {
		if e.reader, e.writer, err = pty.Open(); err != nil {
			return e, fmt.Errorf("no terminal could be opened, so leave out pty: %w", err)
		}
		_ = pty.Setsize(e.reader, &pty.Winsize{Rows: 40, Cols: 120}) // programs have a default
		e.keyboard, cmd.Stdin, cmd.Stdout, cmd.Stderr = e.reader, e.writer, e.writer, e.writer
		return e, nil
	}
	var inputErr error
	if l.typed != nil {
		e.theirInput, e.keyboard, inputErr = os.Pipe()
		cmd.Stdin = e.theirInput
	} else if l.input != nil {
		cmd.Stdin = l.input
	}
	e.reader, e.writer, err = os.Pipe()
	cmd.Stdout, cmd.Stderr = e.writer, e.writer
	return e, errors.Join(inputErr, err)
}

func (e ends) closeTheirInput() {
	if e.theirInput != nil {
		e.theirInput.Close()
	}
}

func (e ends) endInput() {
	if e.theirInput != nil {
		e.keyboard.Close()
	} else if e.keyboard != nil {
		_, _ = e.keyboard.WriteString(endOfInput)
	}
}

// feed passes on what is typed. A write fails only if nothing reads it any more.
func (e ends) feed(typed <-chan string, finished <-chan struct{}) {
	defer e.endInput()
	for {
		select {
		case text, open := <-typed:
			if !open {
				return
			}
			_, _ = e.keyboard.WriteString(text)
		case <-finished:
			return
		}
	}
}
