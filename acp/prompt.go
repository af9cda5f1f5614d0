package acp

import (
	"context"
	"encoding/base64"
	"fmt"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"hermes-acp/agentcore"
	"hermes-acp/agentcore/llm"
	"hermes-acp/internal/textfile"
)

func init() {
	declareOrdered(sdk.AgentMethodSessionPrompt, (*request).prompt)
	declareOrdered(sdk.AgentMethodSessionCancel, inSession(func(_ *request, session *agentcore.Session, _ sessionParams) (empty, error) {
		session.Cancel()
		return empty{}, nil
	}))
}

func (r *request) prompt(params sdk.PromptRequest) (sdk.PromptResponse, error) {
	session, err := r.session(params.SessionId)
	if err != nil {
		return sdk.PromptResponse{}, err
	}
	input, err := toInput(params.Prompt)
	if err != nil {
		return sdk.PromptResponse{}, err
	}
	defer context.AfterFunc(r.turns, r.cancel)()
	slot := session.Reserve(r.ctx)
	// Held until the reply is out, so that a queued turn's updates follow it.
	r.afterReply = slot.Release
	r.yield()
	stop, err := slot.Prompt(input)
	return sdk.PromptResponse{StopReason: stopReason(stop)}, err
}

func stopReason(stop agentcore.StopReason) sdk.StopReason {
	switch stop {
	case agentcore.Cancelled:
		return sdk.StopReasonCancelled
	case agentcore.OutputLimit:
		return sdk.StopReasonMaxTokens
	case agentcore.StepLimit:
		return sdk.StopReasonMaxTurnRequests
	case agentcore.Refused:
		return sdk.StopReasonRefusal
	}
	return sdk.StopReasonEndTurn
}

func toInput(blocks []sdk.ContentBlock) (agentcore.Input, error) {
	input := make(agentcore.Input, len(blocks))
	for i, block := range blocks {
		var err error
		switch {
		case block.Text != nil:
			input[i].Text = block.Text.Text
		case block.Image != nil:
			input[i].Image = &llm.Image{MIME: block.Image.MimeType, Base64: block.Image.Data}
		case block.ResourceLink != nil:
			input[i].Resource = &agentcore.Resource{URI: block.ResourceLink.Uri}
		case block.Resource != nil:
			input[i], err = embedded(block.Resource.Resource)
		default:
			err = fmt.Errorf("%w: a prompt can hold text, images and files, but not audio", agentcore.ErrBadRequest)
		}
		if err != nil {
			return nil, err
		}
	}
	return input, nil
}

func embedded(resource sdk.EmbeddedResourceResource) (agentcore.Block, error) {
	if text := resource.TextResourceContents; text != nil {
		return agentcore.Block{Resource: &agentcore.Resource{URI: text.Uri, Content: &text.Text}}, nil
	}
	blob := valueOf(resource.BlobResourceContents)
	if mime := valueOf(blob.MimeType); strings.HasPrefix(mime, "image/") && mime != "image/svg+xml" {
		return agentcore.Block{Image: &llm.Image{MIME: mime, Base64: blob.Blob}}, nil
	}
	data, err := base64.StdEncoding.DecodeString(blob.Blob)
	if err != nil {
		return agentcore.Block{}, fmt.Errorf("%w: the contents of %s are not base64", agentcore.ErrBadRequest, blob.Uri)
	}
	text, _, err := textfile.Decode(data)
	if err != nil {
		text = fmt.Sprintf("(%d bytes of binary data, not shown)", len(data))
	}
	return agentcore.Block{Resource: &agentcore.Resource{URI: blob.Uri, Content: &text}}, nil
}
