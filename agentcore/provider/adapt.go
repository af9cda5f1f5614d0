package provider

import (
	"errors"
	"strings"
	"sync"

	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/provider/wire"
)

// refusal is an optional part of a request that a model has turned down.
type refusal struct{ address, model, part string }

// refusals spares later requests the same failure, for as long as the process runs.
var refusals sync.Map

const summaries = "summaries"

func (m *Model) hasRefused(part string) bool {
	_, refused := refusals.Load(refusal{m.BaseURL, m.Name, part})
	return refused
}

// firstTry returns the endpoint for a request's first attempt.
func (m *Model) firstTry(request *llm.Request) wire.Endpoint {
	e := m.endpoint
	e.Idle, e.NoSummary = m.idleLimit(request), m.hasRefused(summaries)
	if m.hasRefused(e.Effort) {
		e.Effort = ""
	}
	return e
}

// dropRefused leaves out the optional part of a request that a failure complains of.
func (m *Model) dropRefused(e *wire.Endpoint, failure *wire.Error, listener llm.Listener) bool {
	if failure.Kind != wire.Rejected {
		return false
	}
	// The cause starts with the provider's name, which says nothing of the complaint.
	_, said, _ := strings.Cut(strings.ToLower(failure.Cause), ": ")
	switch {
	case !e.Unsigned && containsAny(said, "signature", "encrypted", "thinking block", "thinking` block"):
		e.Unsigned = true // a changed history, key or model has made it void
	case !e.NoSummary && m.APIMode == openAIResponses && containsAny(said, "reasoning summar", "reasoning.summary"):
		e.NoSummary = true // OpenAI gives them only to verified organizations
		refusals.Store(refusal{m.BaseURL, m.Name, summaries}, true)
	case e.Effort != "" && containsAny(said, "effort", "reasoning", "thinking", "'"+e.Effort+"'"):
		listener.Retry(errors.New(failure.Cause+" The reasoning effort is left to the model instead"), 0)
		refusals.Store(refusal{m.BaseURL, m.Name, e.Effort}, true)
		e.Effort = ""
	default:
		return false
	}
	return true
}
