package acp

import (
	"context"
	"errors"
	"slices"

	sdk "github.com/coder/acp-go-sdk"

	"hermes-acp/agentcore/event"
	"hermes-acp/internal/markdown"
)

// Ask implements [agentcore.Frontend].
func (f *frontend) Ask(ctx context.Context, question event.Approval) (event.Answer, error) {
	var reply sdk.RequestPermissionResponse
	if err := f.server.call(ctx, sdk.ClientMethodSessionRequestPermission, f.permissionRequest(question), &reply); err != nil {
		return event.Answer{}, err
	}
	switch {
	case reply.Outcome.Cancelled != nil:
		return event.Answer{}, context.Canceled
	case reply.Outcome.Selected == nil:
		return event.Answer{}, errors.New("its answer chose no option")
	}
	answer := event.Answer{OptionID: string(reply.Outcome.Selected.OptionId)}
	if reply.Meta[metaKey] == nil {
		return answer, nil
	}
	var extra struct {
		Reason, Command string
		Texts           map[string]string
	}
	// An alteration that cannot be read must not approve the original.
	if err := reply.Meta.Get(metaKey, &extra); err != nil {
		return event.Answer{}, err
	}
	if answer.Reason = extra.Reason; extra.Command != "" || len(extra.Texts) > 0 {
		answer.Alteration = &event.Alteration{Command: extra.Command, Texts: extra.Texts}
	}
	return answer, nil
}

// permissionRequest carries the whole diff or command, since some editors show
// the question apart from the call.
func (f *frontend) permissionRequest(question event.Approval) sdk.RequestPermissionRequest {
	call := question.Call
	content := toolContent(call)
	if question.Reason != "" {
		content = slices.Insert(content, 0, textContent(markdown.Escape(question.Reason)))
	}
	request := sdk.RequestPermissionRequest{SessionId: f.id, ToolCall: sdk.ToolCallUpdate{
		ToolCallId: sdk.ToolCallId(call.ID), Title: sdk.PatchSet(call.Title), Kind: sdk.PatchSet(sdk.ToolKind(call.Kind)),
		Status: sdk.PatchSet(sdk.ToolCallStatusPending), Content: sdk.PatchSet(content), Locations: sdk.PatchSet(locations(call)),
	}}
	if call.Command != "" {
		request.ToolCall.RawInput = sdk.PatchSet(rawInput(call))
	}
	for _, option := range question.Options {
		request.Options = append(request.Options, sdk.PermissionOption{
			OptionId: sdk.PermissionOptionId(option.ID), Name: option.Label, Kind: sdk.PermissionOptionKind(option.Kind),
		})
	}
	return request
}
