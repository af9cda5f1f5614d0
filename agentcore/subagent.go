package agentcore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/event"
	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/provider"
	"hermes-acp/agentcore/state"
	"hermes-acp/agentcore/tools"
	"hermes-acp/agentcore/tools/delegate"
)

var (
	subagentRoute = config.Declare("delegation", provider.Route{},
		"The subagents' model: `provider`, `model`, `base_url`, `api_key` and `api_mode`. What is empty is the session's.")
	subagentSteps   = config.Declare("delegation.max_iterations", 50, "Model calls that one subagent may take.")
	subagentDepth   = config.Declare("delegation.max_spawn_depth", 1, "Levels of subagents. Above 1, an orchestrator may delegate.")
	subagentSeconds = config.Declare("delegation.child_timeout_seconds", 0, "Seconds that a subagent may run. 0 is no limit.")
)

const subagentBrief = "You are a subagent. Do the task below; nobody will answer questions. Your last message is all that " +
	"the main agent gets, so make it a complete report: what you found, what you changed, and what is left."

// withheldFromSubagents are the toolsets that need the user, or outlast the task.
var withheldFromSubagents = []string{"clarify", "memory", "cronjob"}

// delegation ties a subagent's session to the turn that started it.
type delegation struct {
	parent *turn
	task   delegate.Task
	depth  int
}

func init() {
	declareFeature(70, func(s *Session) part {
		var current *turn
		run := func(ctx context.Context, _ tools.Call, task delegate.Task, progress func(string)) (string, error) {
			return current.runSubagent(ctx, task, progress)
		}
		return part{
			tools: fixedTools(delegate.Tool(run, s.config)),
			aroundCall: func(ctx context.Context, c *call) (func(*tools.Result), error) {
				if c.request.Name == delegate.Name {
					current = c.turn
					current.recorder(ctx) // made now, so that parallel subagents share one
				}
				return nil, nil
			},
			hidesTool: func(tool tools.Tool) bool { return s.options.delegation.hides(s.config(), tool) },
		}
	})
}

func (d *delegation) hides(cfg *config.Config, tool tools.Tool) bool {
	if d == nil {
		return false
	}
	if tool.Name == delegate.Name {
		return d.task.Role != "orchestrator" || d.depth >= subagentDepth.Get(cfg)
	}
	// What the user has taken from the session, its subagents lack too. The process tool comes with a first process.
	return slices.Contains(withheldFromSubagents, tool.Toolset) || tool.Name != "process" && d.parent.tools.find(tool.Name) == nil
}

// runSubagent does a task in a session of its own, under this turn's permissions and checkpoint.
func (t *turn) runSubagent(ctx context.Context, task delegate.Task, progress func(string)) (string, error) {
	child, err := t.newSubagent(task, progress)
	if err != nil {
		return "", err
	}
	defer child.Close()
	if seconds := subagentSeconds.Get(t.config()); seconds > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, time.Duration(seconds)*time.Second, fmt.Errorf("stopped after %d s (delegation.child_timeout_seconds)", seconds))
		defer cancel()
	}
	text := task.Goal
	if task.Context != "" {
		text += "\n\nContext:\n" + task.Context
	}
	work := &turn{
		Session: child, prompt: &llm.Message{Role: llm.User, Text: text, Sent: notesOpen + subagentBrief + notesClose + text},
		checkpoint: t.checkpoint, cancel: t.cancel,
	}
	child.history.add(nil, work.prompt)
	child.history.journal.add(func(ctx context.Context, db *state.DB) error { return db.MarkDelegated(ctx, child.id, t.id) })
	stop, err := work.loop(ctx, max(1, subagentSteps.Get(t.config())))
	t.mu.Lock()
	t.usage = t.usage.Plus(child.usage)
	t.mu.Unlock()
	if err == nil && stop != Finished {
		err = errors.New("the subagent was stopped before it had finished")
	}
	if last := child.history.messages[len(child.history.messages)-1]; last.Role == llm.Assistant {
		return last.Text, cmp.Or(context.Cause(ctx), err)
	}
	return "", cmp.Or(context.Cause(ctx), err)
}

func (t *turn) newSubagent(task delegate.Task, progress func(string)) (*Session, error) {
	model, err := t.model()
	if err == nil {
		model, err = subagentRoute.Get(t.config()).Resolve(t.config(), "delegation", model)
	}
	if err != nil {
		return nil, err
	}
	d := &delegation{parent: t, task: task, depth: 1}
	if outer := t.options.delegation; outer != nil {
		d.depth += outer.depth
	}
	child := t.agent.newSession(NewSessionID(), Options{
		Dir: t.Dir(), ExtraRoots: t.roots[1:], Source: "subagent", delegation: d,
		Frontend: &subagentFront{Frontend: t.front, parent: t.Session, label: fmt.Sprintf("Subagent %d: ", task.Number), progress: progress},
	})
	child.fixedModel = model
	child.relay.start()
	return child, nil
}

// subagentFront shows a subagent's calls and questions in its parent's editor.
type subagentFront struct {
	Frontend
	parent   *Session
	label    string
	progress func(doing string)
}

func (f *subagentFront) Show(e event.Event) {
	switch e := e.(type) {
	case event.ToolCall:
		f.progress(e.Title)
		e.Title = f.label + e.Title
		f.parent.show(e)
	case event.Notice:
		e.Text = f.label + e.Text
		f.parent.show(e)
	case event.Settings: // an approval changed the mode, which is shared
		f.parent.show(f.parent.Settings())
	}
}

func (f *subagentFront) Ask(ctx context.Context, question event.Approval) (event.Answer, error) {
	question.Call.Title = f.label + question.Call.Title
	return f.parent.askUser(ctx, question)
}
