package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/provider/wire"
)

const defaultProgressSeconds = 60

// auxiliaryTask is the settings of one kind of side work.
type auxiliaryTask struct {
	name                                              string
	provider, model, baseURL, apiKey, apiMode, effort config.Key[string]
	body                                              config.Key[map[string]any]
	timeout                                           config.Key[float64]
	// progress is untyped because a bad value is ignored rather than refused.
	progress       config.Key[any]
	defaultSeconds float64
}

var auxiliaryTasks = [...]auxiliaryTask{
	declareTask("compression", 120), declareTask("title_generation", 30), declareTask("vision", 120), declareTask("web_extract", 360),
}

func declareTask(name string, seconds float64) auxiliaryTask {
	at := "auxiliary." + name + "."
	return auxiliaryTask{
		name: name, defaultSeconds: seconds,
		provider: config.Declare(at+"provider", "auto", "The provider for this task. auto means the session's."),
		model:    config.Declare(at+"model", "", "The model for this task. Empty means the session's."),
		baseURL:  config.Declare(at+"base_url", "", "A server for this task, in place of a provider."),
		apiKey:   config.Declare(at+"api_key", "", "The key for that server."),
		apiMode:  config.Declare(at+"api_mode", "", "That server's protocol."),
		effort:   config.Declare(at+"reasoning_effort", "", "The reasoning effort for this task."),
		body:     config.Declare[map[string]any](at+"extra_body", nil, "Fields to add to this task's requests."),
		timeout:  config.Declare(at+"timeout", seconds, "Seconds that this task may take in all."),
		progress: config.Declare[any](at+"no_progress_timeout", defaultProgressSeconds, "Seconds that its reply may pause once it has begun."),
	}
}

// Auxiliary returns the model for a task: "compression", "title_generation",
// "vision" or "web_extract". Without settings of its own a task runs on main.
func Auxiliary(cfg *config.Config, task string, main *Model) (*Model, error) {
	for _, t := range auxiliaryTasks {
		if t.name == task {
			return t.resolve(cfg, main)
		}
	}
	return nil, fmt.Errorf("there is no auxiliary task %q", task)
}

func (t auxiliaryTask) resolve(cfg *config.Config, main *Model) (*Model, error) {
	section := "auxiliary." + t.name
	m, err := Route{
		Provider: t.provider.Get(cfg), Model: t.model.Get(cfg),
		BaseURL: t.baseURL.Get(cfg), APIKey: t.apiKey.Get(cfg), APIMode: t.apiMode.Get(cfg),
	}.Resolve(cfg, section, main)
	if err != nil {
		return nil, err
	}
	m.endpoint.Effort, m.endpoint.Tier = normalEffort(t.effort.Get(cfg)), ""
	m.endpoint.Body = merged(m.endpoint.Body, t.body.Get(cfg))
	m.budget = limit{seconds(t.timeout.Get(cfg), t.defaultSeconds), section + ".timeout"}
	m.pause = limit{seconds(number(t.progress.Get(cfg)), defaultProgressSeconds), section + ".no_progress_timeout"}
	return m, nil
}

// limit is a time-out and the setting that it comes from. Zero is none.
type limit struct {
	time    time.Duration
	setting string
}

func (l limit) exceeded(e *wire.Endpoint, did string) error {
	failure := e.Fail(wire.Stalled, fmt.Sprintf("%s %s", did, l.time))
	failure.Fix = "If the model is only slow, raise " + l.setting + " in config.yaml."
	return failure
}

// Complete returns a whole reply, within the time-outs of the model's task.
func (m *Model) Complete(ctx context.Context, request *llm.Request) (*llm.Reply, error) {
	if m.budget.time > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, m.budget.time, m.budget.exceeded(&m.endpoint, "did not finish in"))
		defer cancel()
	}
	reply, err := m.Stream(ctx, request, unheard{})
	if errors.Is(err, context.DeadlineExceeded) {
		err = cmp.Or(context.Cause(ctx), err)
	}
	if err != nil {
		return nil, err
	}
	return reply, nil
}

type unheard struct{}

func (unheard) Text(string)                {}
func (unheard) Thought(string)             {}
func (unheard) Call(int, string)           {}
func (unheard) Arguments(int, string)      {}
func (unheard) Retry(error, time.Duration) {}
