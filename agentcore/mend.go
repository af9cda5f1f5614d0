package agentcore

import (
	"slices"

	"hermes-acp/agentcore/llm"
)

const interruptedResult = `{"error":"Interrupted: the program stopped before this call had a result. It may have partly run, and was not run again."}`

// mend makes a stored history one that providers accept: every result follows
// its call, even if another program wrote between them, and every call but the
// last message's has a result. The last ones
// are left open, since another process may still be running them.
func mend(messages []*llm.Message) []*llm.Message {
	mended := make([]*llm.Message, 0, len(messages))
	var open []llm.ToolCall
	for at, m := range messages {
		if m.Role != llm.Tool {
			for _, call := range open {
				mended = append(mended, lateResult(call, messages[at:]))
			}
			open = slices.Clone(m.ToolCalls)
		} else if i := indexOfCall(open, m); i >= 0 {
			open = slices.Delete(open, i, i+1)
		} else {
			continue
		}
		mended = append(mended, m)
	}
	return mended
}

// lateResult finds a result that was stored apart from its call, or makes one up.
func lateResult(call llm.ToolCall, later []*llm.Message) *llm.Message {
	const reach = 1000
	for _, m := range later[:min(len(later), reach)] {
		if m.ToolCallID == call.ID {
			return m
		}
		if slices.ContainsFunc(m.ToolCalls, func(c llm.ToolCall) bool { return c.ID == call.ID }) {
			break // Some providers reuse ids.
		}
	}
	return resultMessage(call, interruptedResult)
}

// unanswered returns the calls that a mended history ends without results for.
func unanswered(messages []*llm.Message) []llm.ToolCall {
	last := len(messages) - 1
	for last >= 0 && messages[last].Role == llm.Tool {
		last--
	}
	if last < 0 {
		return nil
	}
	open := slices.Clone(messages[last].ToolCalls)
	for _, result := range messages[last+1:] {
		if i := indexOfCall(open, result); i >= 0 {
			open = slices.Delete(open, i, i+1)
		}
	}
	return open
}

func indexOfCall(calls []llm.ToolCall, result *llm.Message) int {
	return slices.IndexFunc(calls, func(c llm.ToolCall) bool { return c.ID == result.ToolCallID })
}

func interrupted(calls []llm.ToolCall) []*llm.Message {
	results := make([]*llm.Message, len(calls))
	for i, call := range calls {
		results[i] = resultMessage(call, interruptedResult)
	}
	return results
}

func resultMessage(call llm.ToolCall, text string) *llm.Message {
	return &llm.Message{Role: llm.Tool, ToolCallID: call.ID, ToolName: call.Name, Text: text}
}
