// Package completions speaks OpenAI's streaming Chat Completions protocol.
package completions

import (
	"context"
	"fmt"
	"net/http"

	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/provider/wire"
)

// Stream is the protocol's wire.Func.
func Stream(ctx context.Context, endpoint *wire.Endpoint, request *llm.Request, listener llm.Listener) (*llm.Reply, error) {
	body, err := encodeRequest(endpoint, request)
	if err != nil {
		return nil, fmt.Errorf("encoding the request: %w", err)
	}
	header := http.Header{}
	if endpoint.Key != "" {
		header.Set("Authorization", "Bearer "+endpoint.Key)
	}
	reader := &replyReader{endpoint: endpoint, listener: listener}
	err = endpoint.Post(ctx, wire.Call{Path: "chat/completions", Header: header, Body: body, Event: reader.event})
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case reader.finish != "": // only the usage can be missing
		return reader.reply(), nil
	case err != nil:
		return nil, err
	}
	return nil, endpoint.Fail(wire.Unavailable, "ended the stream before its reply was complete")
}
