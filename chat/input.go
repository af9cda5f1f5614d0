package chat

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"
)

// Input reads lines in a way that a cancel can interrupt.
type Input struct {
	lines chan string
	// echo prints each line, for input that no terminal has shown.
	echo bool
}

// NewInput starts reading lines from r.
func NewInput(r io.Reader, echo bool) *Input {
	in := &Input{lines: make(chan string), echo: echo}
	go func() {
		defer close(in.lines)
		for reader := bufio.NewReader(r); ; {
			line, err := reader.ReadString('\n')
			if line != "" {
				in.lines <- strings.TrimRight(line, "\r\n")
			}
			if err != nil {
				return
			}
		}
	}()
	return in
}

// Line shows a prompt and waits for a line. The end of input counts as a cancel.
func (in *Input) Line(ctx context.Context, out io.Writer, prompt string) (string, error) {
	fmt.Fprint(out, prompt)
	select {
	case line, open := <-in.lines:
		if open && in.echo {
			fmt.Fprintln(out, line)
		}
		if open {
			return line, nil
		}
	case <-ctx.Done():
	}
	fmt.Fprintln(out)
	return "", context.Canceled
}
