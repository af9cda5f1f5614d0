// Package terminal is the tools that run shell commands and tend those in the background.
package terminal

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/event"
	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/remote"
	"hermes-acp/agentcore/sandbox"
	"hermes-acp/agentcore/shell"
	"hermes-acp/agentcore/tools"
	"hermes-acp/agentcore/tools/capture"
)

var (
	defaultTimeout = config.Declare("terminal.timeout", defaultSeconds,
		"Seconds that a command may run, unless the model asks for another limit.")
	passthrough = config.Declare[[]string]("terminal.env_passthrough", nil,
		"Variables of the Hermes .env file that commands get. Provider keys are never passed.")
	maxBytes = config.Declare("tool_output.max_bytes", 50000,
		"The most bytes of a command's output that the model gets.")
)

const (
	defaultSeconds = 180
	maxSeconds     = 600

	// The codes that timeout(1) and an interrupted shell exit with.
	codeTimedOut  = 124
	codeCancelled = 130
	codeNotFound  = 127
	// codeNotRun stands for a fault of the shell, the sandbox or the connection.
	codeNotRun = -1
)

var errTimedOut = errors.New("timed out")

//go:embed terminal.md
var description string

const (
	properties = `"command":{"type":"string"},` +
		`"timeout":{"type":"integer","description":"Seconds to allow, at most 600"},` +
		`"workdir":{"type":"string","description":"Directory for this command only"},` +
		`"background":{"type":"boolean","description":"Return at once; the process tool then tends it"},` +
		`"notify_on_complete":{"type":"boolean","description":"Be sent its last output when it ends"},` +
		`"watch_patterns":{"type":"array","items":{"type":"string"},"description":"Be told when it prints one"},` +
		`"pty":{"type":"boolean","description":"Give it a terminal"}`
	outsideProperty = `,"outside_sandbox":{"type":"boolean"}`
)

type arguments struct {
	Command          string   `json:"command"`
	Timeout          int      `json:"timeout"`
	Workdir          string   `json:"workdir"`
	Background       bool     `json:"background"`
	PTY              bool     `json:"pty"`
	NotifyOnComplete bool     `json:"notify_on_complete"`
	WatchPatterns    []string `json:"watch_patterns"`
	OutsideSandbox   bool     `json:"outside_sandbox"`
}

type result struct {
	Output    string `json:"output"`
	ExitCode  int    `json:"exit_code"`
	Error     string `json:"error,omitempty"`
	Cwd       string `json:"cwd,omitempty"`
	Note      string `json:"note,omitempty"`
	Sandbox   string `json:"sandbox,omitempty"`
	SessionID string `json:"session_id,omitempty"`
}

// Terminal is one session's commands.
type Terminal struct {
	Shell *shell.Session
	// Dir is the session's folder.
	Dir    string
	Config func() *config.Config
	// SecretNames lists the variables that commands never get.
	SecretNames func() []string
	// Box returns the sandbox, or nil if commands are not confined now.
	Box func() *sandbox.Box
	// Tell gives the user a notice.
	Tell func(text string)

	processes processes

	mu sync.Mutex
	// remotes are all that the settings have named, since each may still have processes.
	remotes []*remote.Session
	told    map[string]bool
}

// Tools returns terminal and, once there is a background process, process.
// Confined says whether to describe the sandbox.
func (t *Terminal) Tools(confined bool) []tools.Tool {
	text, fields := description, properties
	if !remote.IsLocal(t.Config()) {
		text += "Commands run on another machine or in a container; the file tools do not."
	} else if confined {
		text, fields = text+sandbox.Limits, fields+outsideProperty
	}
	list := []tools.Tool{{
		ToolSpec: llm.ToolSpec{Name: "terminal", Description: text,
			Parameters: json.RawMessage(`{"type":"object","properties":{` + fields + `},"required":["command"]}`)},
		Toolset:  "terminal",
		Kind:     event.KindExecute,
		Describe: describe,
		Prepare:  tools.Typed(t.prepare),
		Present:  present,
	}}
	if len(t.processes.list()) > 0 {
		list = append(list, t.processTool())
	}
	return list
}

// Close ends the background processes and containers.
func (t *Terminal) Close() {
	t.processes.close()
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, r := range t.remotes {
		r.Close()
	}
}

// tellOnce keeps a standing fact from being repeated.
func (t *Terminal) tellOnce(text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.told == nil {
		t.told = map[string]bool{}
	}
	if text != "" && !t.told[text] {
		t.told[text] = true
		t.Tell(text)
	}
}

func (args arguments) validate() error {
	switch {
	case strings.TrimSpace(args.Command) == "":
		return errors.New(`The argument "command" is missing. Give the command to run.`)
	case strings.ContainsRune(args.Command+args.Workdir, 0):
		return shell.ErrNUL
	case !args.Background && (args.Timeout < 0 || args.Timeout > maxSeconds):
		return fmt.Errorf("The timeout must be 1 to %d seconds. For longer work, set background.", maxSeconds)
	}
	return checkPatterns(args.WatchPatterns)
}

func (t *Terminal) prepare(ctx context.Context, args arguments) (*tools.Action, error) {
	if err := args.validate(); err != nil {
		return nil, err
	}
	c, err := t.plan(ctx, args)
	if err != nil {
		return nil, err
	}
	return &tools.Action{
		Effect: c.effect,
		Alter: func(ctx context.Context, alteration event.Alteration) (*tools.Action, error) {
			args.Command = alteration.Command
			return t.prepare(ctx, args)
		},
		Run: func(ctx context.Context, call tools.Call) (tools.Result, error) {
			t.tellOnce(c.coverage)
			if args.Background {
				return t.runInBackground(call, c, args)
			}
			return t.run(ctx, call, c, args)
		},
	}, nil
}

func (t *Terminal) run(ctx context.Context, call tools.Call, c *command, args arguments) (tools.Result, error) {
	seconds := cmp.Or(args.Timeout, max(defaultTimeout.Get(t.Config()), 0), defaultSeconds)
	limited, cancel := context.WithTimeoutCause(ctx, time.Duration(seconds)*time.Second, errTimedOut)
	defer cancel()
	output := capture.New(maxBytes.Get(t.Config()))
	stopShowing := output.ShowLive(call.Output)
	exit, err := c.run(limited, call.Env, shell.Streams{Output: output, Terminal: args.PTY})
	stopShowing()

	r := result{Output: output.Extract(), ExitCode: exit.Code, Cwd: exit.Dir}
	switch {
	case errors.Is(err, errTimedOut):
		r.ExitCode, r.Error, err = codeTimedOut, fmt.Sprintf("The command timed out after %d s and was stopped.", seconds), nil
	case err != nil && (ctx.Err() != nil || errors.Is(err, shell.ErrClosed)):
		r.ExitCode = codeCancelled
	case err != nil:
		r.ExitCode = codeNotRun
	case exit.Code == codeNotFound:
		r.Note = c.caveat
	}
	if c.effect.Sandboxed && ctx.Err() == nil {
		r.Sandbox = sandbox.Advice(r.ExitCode, r.Output)
	}
	return tools.Result{Value: r, Failed: r.ExitCode != 0}, err
}
