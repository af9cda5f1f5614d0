package shell

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// scriptPrefix starts the names of the wrapper's own variables.
const scriptPrefix = "__hermes_"

// wrapper runs the command on its standard input, then appends the directory
// and the environment to the file $1. It saves both in a trap and at the end,
// since the command may call exit or set a trap of its own. It is one line, so
// that the line numbers in error messages are the command's.
const wrapper = `__hermes_file=$1; shift; ` +
	`if [ -n "$BASH_VERSION" ]; then IFS= read -r -d '' __hermes_command; else __hermes_command=$(cat); fi; ` +
	`exec </dev/null; ` + runAndSave

// The wrappers that take the command from the file $1, and leave it its input.
const (
	// ForegroundWrapper appends what ParseState reads to that file.
	ForegroundWrapper = `__hermes_file=$1; shift; __hermes_command=$(cat "$__hermes_file"); ` + runAndSave
	// BackgroundWrapper also waits for what the command starts with &.
	BackgroundWrapper = `__hermes_command=$(cat "$1"); shift; eval "$__hermes_command"; __hermes_code=$?; wait; exit $__hermes_code`
)

// MaxStateBytes is more than any environment that a program can be started with.
const MaxStateBytes = 8 << 20

const runAndSave = `__hermes_save() { set +aeux; [ -n "$__hermes_saved" ] || ` +
	`{ __hermes_saved=1; { ` + printDir + `; /usr/bin/env -0 && command printf '\0'; } >>"$__hermes_file"; }; }; ` +
	`trap '{ __hermes_save; } >/dev/null 2>&1' EXIT; ` +
	`eval "$__hermes_command"; ` +
	`{ __hermes_code=$?; __hermes_save; } >/dev/null 2>&1; exit $__hermes_code`

// exchange is a private temporary file that takes a command to the shell and
// brings its state back. Unlike an argument it has no size limit and does not
// match the command's own `pkill -f`; unlike a descriptor, no redirection in
// the command can take its place.
type exchange struct {
	*os.File
	commandSize int64
}

// state is what a shell leaves behind.
type state struct {
	dir string
	env environment
}

func newExchange(command string) (*exchange, error) {
	file, err := os.CreateTemp("", "hermes-acp-command-")
	if err != nil {
		return nil, fmt.Errorf("Commands need a writable temporary folder (TMPDIR): %w", err)
	}
	x := &exchange{file, int64(len(command))}
	if _, err := file.WriteAt([]byte(command), 0); err != nil {
		x.remove()
		return nil, fmt.Errorf("Commands need space in the temporary folder (TMPDIR): %w", err)
	}
	return x, nil
}

func (x *exchange) argv(shell string, options ...string) []string {
	argv := append([]string{shell}, options...)
	return append(argv, "-c", wrapper, filepath.Base(shell), filepath.ToSlash(x.Name()))
}

// state reports false if the shell was killed or replaced before it had saved.
func (x *exchange) state() (state, bool) {
	data, err := io.ReadAll(io.NewSectionReader(x, x.commandSize, MaxStateBytes))
	if err != nil {
		return state{}, false
	}
	dir, env, complete := ParseState(string(data))
	return state{filepath.Clean(dir), env}, complete && filepath.IsAbs(dir)
}

// ParseState reads the directory and the exports that a wrapper saved.
func ParseState(data string) (dir string, env map[string]string, complete bool) {
	saved, complete := strings.CutSuffix(data, "\x00\x00")
	fields := strings.Split(saved, "\x00")
	return strings.TrimSuffix(fields[0], "\n"), parseEnvironment(fields[1:]), complete
}

func (x *exchange) remove() {
	x.Close()
	os.Remove(x.Name())
}
