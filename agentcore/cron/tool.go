package cron

import (
	"bytes"
	"context"
	"encoding/json"
	"strings"

	"hermes-acp/agentcore/approval"
	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/event"
	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/tools"
)

// ToolName is also the name of the tool's toolset.
const ToolName = "cronjob"

const toolDescription = "Schedule prompts to run later, each in a new session with nobody present: write a prompt that stands alone. " +
	"Whatever needs approval is refused there. Output is saved to a file, not sent to this chat. " +
	"run makes a job due now. Only Hermes Agent's gateway runs jobs that use script, no_agent, context_from, " +
	"enabled_toolsets, attach_to_session or a deliver other than local."

const toolParameters = `{"type":"object","properties":{
"action":{"type":"string","enum":["create","list","update","pause","resume","remove","run"]},
"job_id":{"type":"string"},"prompt":{"type":"string"},
"schedule":{"type":"string","description":"30m or in 2h (once), every 2h, weekdays at 9am, 0 9 * * 1-5, or an ISO time"},
"name":{"type":"string"},"repeat":{"type":"integer","description":"Runs in all; 0 is no limit"},
"deliver":{"type":"string"},"skills":{"type":"array","items":{"type":"string"}},
"model":{"type":"object","properties":{"provider":{"type":"string"},"model":{"type":"string"}},"required":["model"]},
"workdir":{"type":"string","description":"By default, this session's folder"},
"script":{"type":"string"},"no_agent":{"type":"boolean"},"context_from":{"type":"array","items":{"type":"string"}},
"enabled_toolsets":{"type":"array","items":{"type":"string"}},"attach_to_session":{"type":"boolean"}},"required":["action"]}`

// Tool returns the cronjob tool of a session that works in dir.
func Tool(dir string, cfg func() *config.Config) tools.Tool {
	return tools.Tool{
		ToolSpec: llm.ToolSpec{Name: ToolName, Description: toolDescription, Parameters: json.RawMessage(toolParameters)},
		Aliases:  []string{"cronjob_manage"},
		Toolset:  ToolName,
		Kind:     event.KindOther,
		OnDemand: true,
		Describe: func(d tools.Draft) event.Card {
			return event.Card{Title: strings.Join(strings.Fields("Scheduled jobs: "+d.String("action")+" "+d.String("job_id")), " ")}
		},
		Present: tools.Message,
		Prepare: tools.Typed(func(_ context.Context, c Change) (*tools.Action, error) {
			s, err := Open(cfg())
			if err != nil {
				return nil, err
			}
			if c.Dir = dir; c.Action == "list" {
				return &tools.Action{Effect: approval.Effect{Kind: approval.Harmless}, Run: s.listForModel}, nil
			}
			return s.prepare(c)
		}),
	}
}

type toolResult struct {
	Success bool   `json:"success"`
	JobID   string `json:"job_id,omitempty"`
	Message string `json:"message"`
}

func (s *Store) listForModel(context.Context, tools.Call) (tools.Result, error) {
	list, err := s.List()
	if err != nil {
		return tools.Result{}, err
	}
	return tools.Result{Value: toolResult{Success: true, Message: list}}, nil
}

// prepare tries the change on a copy, to show the whole job that the user is asked about.
func (s *Store) prepare(c Change) (*tools.Action, error) {
	f, err := s.load()
	if err != nil {
		return nil, err
	}
	before := c.target(f)
	job, err := c.apply(f, s.now())
	if err != nil {
		return nil, err
	}
	if c.Action == Create {
		job.ID = "(new)" // The id is drawn when the job is saved.
	}
	unchanged := func(f *file) error {
		if !bytes.Equal(c.target(f), before) {
			return tools.ErrStale
		}
		return nil
	}
	return &tools.Action{
		Effect: approval.Effect{Kind: approval.Schedule, Command: s.Describe(job)},
		Run: func(ctx context.Context, _ tools.Call) (tools.Result, error) {
			job, err := s.applyIf(ctx, c, unchanged)
			if err != nil {
				return tools.Result{}, err
			}
			report, warning := s.Report(c.Action, job)
			return tools.Result{Value: toolResult{Success: true, JobID: job.ID, Message: report + warning}}, nil
		},
	}, nil
}

// target returns the stored form of the job that the change is about, if there is one.
func (c Change) target(f *file) []byte {
	if j, err := f.find(c.Job); err == nil {
		return encode(j.stored)
	}
	return nil
}
