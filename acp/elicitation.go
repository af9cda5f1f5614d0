package acp

import (
	"context"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"hermes-acp/agentcore/event"
)

// CanAskQuestions implements [agentcore.Questioner].
func (f *frontend) CanAskQuestions() bool {
	return valueOf(f.server.capabilities.Load().Elicitation).Form != nil
}

// AskQuestion implements [agentcore.Questioner]. The choices are no enum, which would forbid another answer.
func (f *frontend) AskQuestion(ctx context.Context, question event.Question) (string, error) {
	answer := object{"type": "string", "title": "Answer"}
	request := object{
		"sessionId": f.id, "toolCallId": question.CallID, "mode": "form", "message": question.Text,
		"requestedSchema": object{"type": "object", "properties": object{"answer": answer}, "required": []string{"answer"}},
	}
	if len(question.Choices) > 0 {
		answer["description"] = "For example: " + strings.Join(question.Choices, " / ")
		request["_meta"] = object{metaKey: object{"choices": question.Choices}}
	}
	var reply struct {
		Action  string
		Content struct{ Answer string }
	}
	if err := f.server.call(ctx, sdk.ClientMethodElicitationCreate, request, &reply); err != nil || reply.Action != "accept" {
		return "", err
	}
	return reply.Content.Answer, nil
}
