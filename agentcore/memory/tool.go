package memory

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"

	"hermes-acp/agentcore/approval"
	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/event"
	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/pending"
	"hermes-acp/agentcore/tools"
)

// ToolName is the model's name for the tool.
const ToolName = "memory"

//go:embed tool.md
var description string

const (
	operationFields = `"action":{"type":"string","enum":["add","replace","remove"]},"content":{"type":"string"},"old_text":{"type":"string"}`
	parameters      = `{"type":"object","properties":{"target":{"type":"string","enum":["memory","user"]},` + operationFields +
		`,"operations":{"type":"array","items":{"type":"object","properties":{` + operationFields + `},"required":["action"]}}},"required":["target"]}`
)

var (
	writeApproval = config.Declare("memory.write_approval", false, "Hold each change to memory until `/memory approve`.")
	notifications = config.Declare("display.memory_notifications", "on", "`off` hides the \"Memory updated\" line in the chat.")
)

type saved struct {
	Success    bool   `json:"success"`
	Done       bool   `json:"done"`
	Target     string `json:"target"`
	Usage      string `json:"usage"`
	EntryCount int    `json:"entry_count"`
	Message    string `json:"message"`
}

type refused struct {
	Success bool     `json:"success"`
	Entries []string `json:"current_entries,omitempty"`
}

// Pending returns the changes that wait for approval.
func Pending(home config.Home) pending.Queue[Change] {
	return pending.Queue[Change]{Home: home, Subsystem: "memory"}
}

// Tool returns the tool that changes memory.
func Tool(cfg func() *config.Config) tools.Tool {
	return tools.Tool{
		ToolSpec: llm.ToolSpec{Name: ToolName, Description: description, Parameters: json.RawMessage(parameters)},
		Toolset:  "memory", Kind: event.KindThink, Present: tools.Message,
		Describe: func(draft tools.Draft) event.Card {
			if draft.String("target") == "user" {
				return event.Card{Title: "Update the user profile"}
			}
			return event.Card{Title: "Update memory"}
		},
		Prepare: tools.Typed(func(_ context.Context, change Change) (*tools.Action, error) {
			cfg := cfg()
			f, err := change.file(cfg)
			if err != nil {
				return nil, err
			}
			run := func(ctx context.Context, call tools.Call) (tools.Result, error) {
				if writeApproval.Get(cfg) {
					return f.stage(cfg.Home(), change, call)
				}
				return f.save(ctx, cfg, change, call)
			}
			return &tools.Action{Effect: approval.Effect{Kind: approval.Keep}, Run: run}, nil
		}),
	}
}

func (f File) save(ctx context.Context, cfg *config.Config, change Change, call tools.Call) (tools.Result, error) {
	edit, err := f.update(ctx, change.operations())
	if err != nil {
		return edit.refusal(), err
	}
	if level := notifications.Get(cfg); edit.changes() && level != "off" && level != "false" {
		call.Show(event.Notice{Text: "Memory updated (" + f.Usage(edit.after) + "). See it with /memory."})
	}
	shown := edit
	shown.before = masked(edit.before)
	shown.after = masked(edit.after)
	return tools.Result{Value: saved{true, true, f.Target, f.Usage(edit.after), len(edit.after), shown.String()}}, nil
}

func (f File) stage(home config.Home, change Change, call tools.Call) (tools.Result, error) {
	edit, err := f.plan(change.operations())
	if err != nil {
		return edit.refusal(), err
	}
	if change.Target = f.Target; len(change.Operations) > 0 {
		change.Operation = Operation{Action: "batch"}
	}
	first := change.operations()[0]
	staged, err := Pending(home).Stage(change.Action, first.Action+" in "+f.Target+": "+cmp.Or(first.Content, first.OldText), change)
	if err != nil {
		return tools.Result{}, err
	}
	call.Show(event.Notice{Text: "A change to memory waits for your approval. See it with /memory pending."})
	return tools.Result{Value: staged}, nil
}

func (e edit) refusal() tools.Result { return tools.Result{Value: refused{Entries: masked(e.before)}} }
