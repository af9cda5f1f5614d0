package remote

import (
	_ "embed"
	"fmt"
	"io"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"hermes-acp/agentcore/shell"
)

//go:embed supervise.sh
var supervise string

const (
	// noDirectory is the status of a command that could not start where it should.
	noDirectory = "no-directory"
	closeInput  = "exec 4>&-\n"
)

// quote makes one word of any text without a NUL, for every POSIX shell.
func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func changeDir(dir string) string {
	if dir == "~" || strings.HasPrefix(dir, "~/") {
		return `cd -- "$HOME"` + quote(dir[1:])
	}
	return "cd -- " + quote(dir)
}

// script is one block, so that nothing runs if the connection breaks in the middle of it.
func (s *Session) script(command, workdir, mark string, streams shell.Streams) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var enter strings.Builder
	for _, dir := range []string{s.cwd, workdir} {
		if dir != "" {
			fmt.Fprintf(&enter, "%s || exit\n", changeDir(dir))
		}
	}
	for name, value := range s.exports {
		if syntax.ValidName(name) {
			fmt.Fprintf(&enter, "command export %s=%s 2>/dev/null\n", name, quote(value))
		}
	}
	for _, name := range s.unset {
		if syntax.ValidName(name) {
			fmt.Fprintf(&enter, "command unset %s 2>/dev/null\n", name)
		}
	}
	bash, wrapper, terminal := "bash", shell.ForegroundWrapper, ""
	if s.login && !s.loggedIn {
		bash += " -l"
	}
	if streams.Input != nil {
		wrapper = shell.BackgroundWrapper
	}
	if streams.Terminal {
		terminal = "yes"
	}
	// A checkout on Windows may have given the script CRLF line ends.
	return fmt.Sprintf("{\n__hermes_mark=%s __hermes_command=%s __hermes_wrapper=%s __hermes_shell=%s __hermes_terminal=%s\n__hermes_enter() {\n%s:\n}\n%s}\n",
		mark, quote(command), quote(wrapper), quote(bash), terminal, &enter, strings.ReplaceAll(supervise, "\r", ""))
}

// send writes the script and then the command's input. A write fails only
// when the client has gone, which the reader of its output reports.
func send(c *client, script string, streams shell.Streams) {
	_, _ = io.WriteString(c.Input, script)
	for n := 1; streams.Input != nil; n++ {
		select {
		case text, open := <-streams.Input:
			if open {
				_, _ = io.WriteString(c.Input, typing(n, text))
				continue
			}
		case <-c.exited:
		}
		break
	}
	if streams.Input != nil || !streams.Terminal {
		_, _ = io.WriteString(c.Input, closeInput)
	}
}

// typing writes the nth piece of input after the one before it. That happens in
// a job, so that a command which reads nothing cannot stall the shell above it.
func typing(n int, text string) string {
	return fmt.Sprintf(`(until [ -e "$__hermes_dir/typed%d" ]; do sleep 1; done; printf %%s %s >&4; : >"$__hermes_dir/typed%d") &`+"\n", n-1, quote(text), n)
}
