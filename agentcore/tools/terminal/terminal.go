// Package terminal is the tool that runs shell commands.
package terminal

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"hermes-acp/agentcore/approval"
	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/event"
	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/shell"
	"hermes-acp/agentcore/tools"
	"hermes-acp/agentcore/tools/capture"
)

var (
	backend = config.Declare("terminal.backend", "local",
		"Where commands run. Only local is supported; with any other value they are refused.")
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
)

var errTimedOut = errors.New("timed out")

//go:embed terminal.md
var description string

const parameters = `{"type":"object","properties":{` +
	`"command":{"type":"string"},` +
	`"timeout":{"type":"integer","description":"Seconds to allow, at most 600"},` +
	`"workdir":{"type":"string","description":"Directory for this command only"}` +
	`},"required":["command"]}`

type arguments struct {
	Command    string `json:"command"`
	Timeout    int    `json:"timeout"`
	Workdir    string `json:"workdir"`
	Background bool   `json:"background"`
	PTY        bool   `json:"pty"`
}

type result struct {
	Output   string `json:"output"`
	ExitCode int    `json:"exit_code"`
	Error    string `json:"error,omitempty"`
	Cwd      string `json:"cwd,omitempty"`
	Note     string `json:"note,omitempty"`
}

type terminal struct {
	shell       *shell.Session
	config      func() *config.Config
	secretNames func() []string
}

// Tool returns the terminal tool. Commands never get the variables that
// secretNames lists.
func Tool(sh *shell.Session, cfg func() *config.Config, secretNames func() []string) tools.Tool {
	return tools.Tool{
		ToolSpec: llm.ToolSpec{Name: "terminal", Description: description, Parameters: json.RawMessage(parameters)},
		Toolset:  "terminal",
		Kind:     event.KindExecute,
		Describe: describe,
		Prepare:  tools.Typed(terminal{sh, cfg, secretNames}.prepare),
		Present:  present,
	}
}

// IsLocal reports whether commands run on this machine.
func IsLocal(cfg *config.Config) bool { return backend.Get(cfg) == "local" || backend.Get(cfg) == "" }

func (args arguments) validate() error {
	switch {
	case strings.TrimSpace(args.Command) == "":
		return errors.New(`The argument "command" is missing. Give the command to run.`)
	case args.Background:
		return errors.New("The background option is not supported, so nothing ran. Use `command >log 2>&1 &` and read the log.")
	case args.PTY:
		return errors.New("The pty option is not supported, so nothing ran. Use flags that make the program work without a terminal.")
	case args.Timeout < 0 || args.Timeout > maxSeconds:
		return fmt.Errorf("The timeout must be 1 to %d seconds. For longer work, use `command >log 2>&1 &` and read the log.", maxSeconds)
	}
	return nil
}

func (t terminal) prepare(ctx context.Context, args arguments) (*tools.Action, error) {
	cfg := t.config()
	if name := backend.Get(cfg); !IsLocal(cfg) {
		return nil, fmt.Errorf("terminal.backend is %q, which hermes-acp does not support, so nothing ran. "+
			"To run commands on this machine, the user must set it to local in config.yaml.", name)
	}
	if err := args.validate(); err != nil {
		return nil, err
	}
	plan, err := t.shell.Plan(ctx, shell.Request{
		Command: args.Command, Dir: args.Workdir, Add: passedVariables(cfg), Withhold: t.secretNames(),
	})
	if err != nil {
		return nil, err
	}
	seconds := cmp.Or(args.Timeout, max(defaultTimeout.Get(cfg), 0), defaultSeconds)
	return &tools.Action{
		Effect: approval.Effect{Kind: approval.Command, Command: plan.Command, Dir: plan.Dir, Env: plan.Env(), EnvChanged: plan.EnvChanged},
		Alter: func(ctx context.Context, alteration event.Alteration) (*tools.Action, error) {
			args.Command = alteration.Command
			return t.prepare(ctx, args)
		},
		Run: func(ctx context.Context, call tools.Call) (tools.Result, error) {
			return t.run(ctx, call, plan, seconds, capture.New(maxBytes.Get(cfg)))
		},
	}, nil
}

func passedVariables(cfg *config.Config) map[string]string {
	passed := map[string]string{}
	for _, name := range passthrough.Get(cfg) {
		if value, ok := cfg.DotEnv()[name]; ok {
			passed[name] = value
		}
	}
	return passed
}

func (t terminal) run(ctx context.Context, call tools.Call, plan *shell.Plan, seconds int, output *capture.Buffer) (tools.Result, error) {
	limited, cancel := context.WithTimeoutCause(ctx, time.Duration(seconds)*time.Second, errTimedOut)
	defer cancel()
	stopShowing := output.ShowLive(call.Output)
	exit, err := t.shell.Run(limited, plan, call.Env, output)
	stopShowing()

	r := result{Output: output.Extract(), ExitCode: exit.Code, Cwd: exit.Dir}
	switch {
	case errors.Is(err, errTimedOut):
		r.ExitCode, r.Error, err = codeTimedOut, fmt.Sprintf("The command timed out after %d s and was stopped.", seconds), nil
	case err != nil && (ctx.Err() != nil || errors.Is(err, shell.ErrClosed)):
		r.ExitCode, r.Error = codeCancelled, "The command was cancelled and may have partly run."
	case err != nil:
		return tools.Result{}, err
	case exit.Code == codeNotFound:
		r.Note = plan.Caveat
	}
	return tools.Result{Value: r, Failed: r.ExitCode != 0}, err
}
