package agentcore

import (
	"slices"
	"testing"

	"hermes-acp/agentcore/llm"
)

func TestResultStoredAfterAnotherProgramsTurnRejoinsItsCall(t *testing.T) {
	call := &llm.Message{Role: llm.Assistant, ToolCalls: []llm.ToolCall{{ID: "1"}}}
	theirs, result := &llm.Message{Role: llm.User}, resultMessage(call.ToolCalls[0], "done")
	if got := mend([]*llm.Message{call, theirs, result}); !slices.Equal(got, []*llm.Message{call, result, theirs}) {
		t.Errorf("got %v", got)
	}
	if got := mend([]*llm.Message{call, theirs, call, result}); got[1].Text != interruptedResult || got[4] != result {
		t.Errorf("with the id used again, got %v", got)
	}
}
