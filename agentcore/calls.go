package agentcore

import (
	"context"
	"sync"

	"hermes-acp/agentcore/llm"
)

// maxParallelCalls bounds the reads that overlap.
const maxParallelCalls = 8

// runCalls gives every call a result, whatever happens, so that the history
// stays valid. Neighbouring reads overlap; everything else keeps its order.
func (t *turn) runCalls(ctx context.Context, calls []*call) {
	for len(calls) > 0 {
		batch := calls[:parallelPrefix(calls)]
		calls = calls[len(batch):]
		results := make([]*llm.Message, len(batch))
		var running sync.WaitGroup
		for i, c := range batch {
			running.Go(func() { results[i] = c.run(ctx) })
		}
		running.Wait()
		for i, c := range batch {
			if warning := t.repeats.observe(c); warning != "" {
				results[i].Text = withField(results[i].Text, "warning", warning)
			}
		}
		t.history.add(nil, results...)
	}
}

func parallelPrefix(calls []*call) int {
	n := 1
	for n < min(len(calls), maxParallelCalls) && calls[0].readsOnly() && calls[n].readsOnly() {
		n++
	}
	return n
}

// invoke runs a call that a script makes. It is shown, but has no place in the history.
func (t *turn) invoke(ctx context.Context, name, arguments string) string {
	c := &call{turn: t, request: llm.ToolCall{Name: name, Arguments: arguments}, card: t.announce(name, t.tools.find(name))}
	return c.run(ctx).Text
}
