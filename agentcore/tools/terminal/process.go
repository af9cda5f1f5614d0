package terminal

import (
	"cmp"
	"context"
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
	"hermes-acp/agentcore/tools"
	"hermes-acp/agentcore/tools/capture"
)

const (
	processDescription = "Tend background processes. poll gives the status and latest output; log pages through the lines (the last 200 unless offset is set); " +
		"wait blocks until the end or timeout seconds; write sends data to the input, submit adds a newline, and close ends the input."
	processParameters = `{"type":"object","properties":{` +
		`"action":{"type":"string","enum":["list","poll","log","wait","kill","write","submit","close"]},` +
		`"session_id":{"type":"string"},"data":{"type":"string"},"timeout":{"type":"integer"},"offset":{"type":"integer"},"limit":{"type":"integer"}` +
		`},"required":["action"]}`

	defaultLogLines = 200
	maxWriteBytes   = 1 << 20
)

type processArguments struct {
	Action    string `json:"action"`
	SessionID string `json:"session_id"`
	Data      string `json:"data"`
	Timeout   int    `json:"timeout"`
	Offset    *int   `json:"offset"`
	Limit     int    `json:"limit"`
}

type status struct {
	SessionID  string `json:"session_id"`
	Command    string `json:"command"`
	Status     string `json:"status"`
	Uptime     int    `json:"uptime_seconds,omitempty"`
	ExitCode   *int   `json:"exit_code,omitempty"`
	Note       string `json:"note,omitempty"`
	Output     string `json:"output,omitempty"`
	TotalLines int    `json:"total_lines,omitempty"`
}

func (t *Terminal) processTool() tools.Tool {
	return tools.Tool{
		ToolSpec: llm.ToolSpec{Name: "process", Description: processDescription, Parameters: json.RawMessage(processParameters)},
		Aliases:  []string{"process_manage"},
		Toolset:  "terminal",
		Kind:     event.KindExecute,
		Describe: func(draft tools.Draft) event.Card {
			return event.Card{Title: headline("Process: " + draft.String("action") + " " + draft.String("session_id"))}
		},
		Prepare: tools.Typed(t.prepareProcess),
		Present: presentProcess,
	}
}

func presentProcess(stored string) string {
	var r struct {
		status
		Processes []status
	}
	if json.Unmarshal([]byte(stored), &r) != nil {
		return stored
	}
	if r.Processes == nil {
		r.Processes = []status{r.status}
	}
	var lines []string
	for _, s := range r.Processes {
		lines = append(lines, strings.TrimSpace(s.Command+": "+s.Status+"\n"+s.Output))
	}
	return strings.Join(lines, "\n")
}

func (t *Terminal) prepareProcess(_ context.Context, args processArguments) (*tools.Action, error) {
	action := func(act func(context.Context) (any, error)) *tools.Action {
		return &tools.Action{Effect: approval.Effect{Kind: approval.Harmless}, Run: func(ctx context.Context, _ tools.Call) (tools.Result, error) {
			value, err := act(ctx)
			return tools.Result{Value: value}, err
		}}
	}
	all := t.processes.list()
	if args.Action == "list" {
		return action(func(context.Context) (any, error) { return listOf(all), nil }), nil
	}
	i := slices.IndexFunc(all, func(p *process) bool { return p.id == args.SessionID })
	if i < 0 {
		return nil, fmt.Errorf("There is no background process %q. The action list gives each one's session_id.", args.SessionID)
	}
	p := all[i]
	switch args.Action {
	case "poll":
		return action(func(context.Context) (any, error) { return p.poll(), nil }), nil
	case "log":
		return action(func(context.Context) (any, error) {
			return p.page(args.Offset, args.Limit, maxBytes.Get(t.Config())), nil
		}), nil
	case "wait":
		seconds := min(cmp.Or(max(args.Timeout, 0), max(defaultTimeout.Get(t.Config()), 0), defaultSeconds), maxSeconds)
		return action(func(ctx context.Context) (any, error) { return p.wait(ctx, seconds) }), nil
	case "kill":
		return action(func(ctx context.Context) (any, error) {
			p.awaited.Store(true)
			p.kill()
			return p.wait(ctx, maxSeconds)
		}), nil
	case "close":
		return action(func(context.Context) (any, error) { p.closeInput(); return p.status(), nil }), nil
	case "submit":
		args.Data += "\n"
		fallthrough
	case "write":
		write := action(func(context.Context) (any, error) { return p.status(), p.write(args.Data) })
		// What a shell or an interpreter is sent can do anything that a command can.
		write.Effect = approval.Effect{Kind: approval.Program, Command: args.Data, Subject: "input to " + p.id, Sandboxed: p.effect.Sandboxed}
		return write, nil
	}
	return nil, fmt.Errorf("There is no action %q. Choose list, poll, log, wait, kill, write, submit or close.", args.Action)
}

func listOf(all []*process) map[string][]status {
	statuses := make([]status, len(all))
	for i, p := range all {
		statuses[i] = p.status()
	}
	return map[string][]status{"processes": statuses}
}

func (p *process) status() status {
	s := status{SessionID: p.id, Command: headline(p.effect.Command)}
	switch {
	case p.running():
		s.Status, s.Uptime = "running", int(time.Since(p.started).Seconds())
	case errors.Is(p.err, errKilled):
		s.Status = "killed"
	case p.err != nil:
		s.Status, s.Note = "failed", p.err.Error()
	default:
		s.Status, s.ExitCode = "exited", &p.code
	}
	return s
}

func (p *process) poll() status {
	s := p.status()
	if s.Output = p.preview(); s.ExitCode != nil && p.effect.Sandboxed {
		s.Note = sandbox.Advice(p.code, s.Output)
	}
	return s
}

func (p *process) page(offset *int, limit, maxBytes int) status {
	s := p.status()
	lines := slices.Collect(strings.Lines(p.log.Extract()))
	limit = min(cmp.Or(max(limit, 0), defaultLogLines), len(lines))
	first := len(lines) - limit
	if offset != nil {
		first = min(max(*offset, 0), len(lines))
	}
	s.Output = capture.Plain([]byte(strings.Join(lines[first:min(first+limit, len(lines))], "")), maxBytes)
	s.TotalLines = len(lines)
	return s
}

func (p *process) wait(ctx context.Context, seconds int) (status, error) {
	p.awaited.Store(true)
	defer p.awaited.Store(false)
	select {
	case <-p.done:
	case <-ctx.Done():
	case <-time.After(time.Duration(seconds) * time.Second):
	}
	return p.poll(), ctx.Err()
}

func (p *process) write(data string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case !p.running() || p.input == nil:
		return errors.New("The process has ended or its input is closed, so nothing was sent.")
	case len(data) > maxWriteBytes || strings.ContainsRune(data, 0):
		return fmt.Errorf("Nothing was sent: data may have up to %d bytes, and no NUL. Use a file for that.", maxWriteBytes)
	}
	select {
	case p.input <- data:
		return nil
	default:
		return errors.New("The process has not read its earlier input, so nothing more was sent.")
	}
}

func (p *process) closeInput() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.input != nil {
		close(p.input)
		p.input = nil
	}
}
