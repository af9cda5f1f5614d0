// Package code is the tool that runs a model's Python script. The script's own
// tool calls are judged and recorded like any other.
package code

import (
	"bufio"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"hermes-acp/agentcore/approval"
	"hermes-acp/agentcore/event"
	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/sandbox"
	"hermes-acp/agentcore/shell"
	"hermes-acp/agentcore/tools"
	"hermes-acp/agentcore/tools/capture"
)

const (
	timeLimit       = 300 * time.Second
	maxCalls        = 50
	maxOutputBytes  = 50_000
	maxRequestBytes = 32 << 20
)

var (
	//go:embed code.md
	description string
	//go:embed host.py
	host string

	callable    = []string{"read_file", "write_file", "patch", "search_files", "terminal", "web_search", "web_extract"}
	errTimedOut = fmt.Errorf("The script ran for %s and was stopped.", timeLimit)
)

type result struct {
	Output    string `json:"output"`
	ExitCode  int    `json:"exit_code"`
	ToolCalls int    `json:"tool_calls_made"`
	Sandbox   string `json:"sandbox,omitempty"`
}

// Runner runs scripts in one session.
type Runner struct {
	Shell *shell.Session
	Dir   string
	// Python is the interpreter's name, and SecretNames lists the variables that it never gets.
	Python      string
	SecretNames func() []string
	// Box returns the sandbox, or nil if scripts are not confined now.
	Box func() *sandbox.Box
}

// Tool returns execute_code.
func (r Runner) Tool() tools.Tool {
	return tools.Tool{
		ToolSpec: llm.ToolSpec{Name: "execute_code", Description: description,
			Parameters: json.RawMessage(`{"type":"object","properties":{"code":{"type":"string"}},"required":["code"]}`)},
		Toolset: "code_execution", Kind: event.KindExecute, OnDemand: true,
		Describe: func(draft tools.Draft) event.Card {
			return event.Card{Title: "Run a Python script", Command: draft.SoFar("code")}
		},
		Prepare: tools.Typed(func(_ context.Context, args struct{ Code string }) (*tools.Action, error) {
			return r.prepare(args.Code)
		}),
		Present: func(stored string) string { return tools.ParseDraft(stored).String("output") },
	}
}

func (r Runner) prepare(code string) (*tools.Action, error) {
	if strings.TrimSpace(code) == "" {
		return nil, errors.New(`The argument "code" is missing. Give the script to run.`)
	}
	box := r.Box()
	return &tools.Action{
		Effect: approval.Effect{Kind: approval.Program, Command: code, Sandboxed: box != nil},
		Alter: func(_ context.Context, alteration event.Alteration) (*tools.Action, error) {
			return r.prepare(alteration.Command)
		},
		Run: func(ctx context.Context, call tools.Call) (tools.Result, error) { return r.run(ctx, call, code, box) },
	}, nil
}

func (r Runner) run(ctx context.Context, call tools.Call, code string, box *sandbox.Box) (tools.Result, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	output, secrets := capture.New(maxOutputBytes), r.SecretNames()
	process, err := r.Shell.Start(ctx, shell.Program{
		Name: r.Python, Args: []string{"-u", "-B", "-X", "utf8", "-c", host}, Dir: r.Dir, Stderr: output, Box: box,
		Keep: func(name string) bool { return !slices.Contains(secrets, name) },
	})
	if err != nil {
		return tools.Result{}, fmt.Errorf("Python could not start: %w", err)
	}
	defer process.Input.Close()
	defer process.Output.Close()
	stopShowing := output.ShowLive(call.Output)
	s := &script{code: code, call: call, left: timeLimit, stop: stop}
	s.serve(ctx, process)
	exitCode := process.Wait()
	s.clock.Stop()
	stopShowing()
	value := result{Output: output.Extract(), ExitCode: exitCode, ToolCalls: min(s.calls, maxCalls)}
	if box != nil {
		value.Sandbox = sandbox.Advice(exitCode, value.Output)
	}
	return tools.Result{Value: value, Failed: exitCode != 0}, context.Cause(ctx)
}

// script answers the requests of one running script.
type script struct {
	code  string
	call  tools.Call
	calls int
	stop  context.CancelCauseFunc
	// clock stands still during a tool call, which may be waiting for the user.
	clock   *time.Timer
	left    time.Duration
	resumed time.Time
}

func (s *script) serve(ctx context.Context, process *shell.Process) {
	s.clock, s.resumed = time.AfterFunc(s.left, func() { s.stop(errTimedOut) }), time.Now()
	requests := bufio.NewScanner(process.Output)
	requests.Buffer(nil, maxRequestBytes)
	for requests.Scan() {
		s.clock.Stop()
		s.left -= time.Since(s.resumed)
		answer := s.answer(ctx, requests.Bytes())
		s.clock.Reset(s.left)
		s.resumed = time.Now()
		if json.NewEncoder(process.Input).Encode(answer) != nil {
			return // The script has ended, and its exit code says how.
		}
	}
	if requests.Err() != nil {
		s.stop(fmt.Errorf("The script made a tool call of over %d MB, and was stopped.", maxRequestBytes>>20))
	}
}

func (s *script) answer(ctx context.Context, line []byte) any {
	var request struct {
		Tool      string
		Arguments json.RawMessage
	}
	if json.Unmarshal(line, &request) == nil && request.Tool == "" {
		return map[string]string{"code": s.code}
	}
	if s.calls++; s.calls > maxCalls || !slices.Contains(callable, request.Tool) {
		return map[string]string{"error": fmt.Sprintf("A script may make %d calls, to %s.", maxCalls, strings.Join(callable, ", "))}
	}
	return json.RawMessage(s.call.Invoke(ctx, request.Tool, string(request.Arguments)))
}
