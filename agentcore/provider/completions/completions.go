// Package completions speaks OpenAI's streaming Chat Completions protocol.
package completions

import (
	"context"

	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/provider/wire"
)

// Stream is the protocol's wire.Func.
func Stream(ctx context.Context, endpoint *wire.Endpoint, request *llm.Request, listener llm.Listener) (*llm.Reply, error) {
	body, err := Encode(endpoint, request)
	if err != nil {
		return nil, err
	}
	reader := &replyReader{Draft: wire.Draft{Endpoint: endpoint, Listener: listener}}
	if err := reader.Receive(ctx, wire.Call{Path: "chat/completions", Header: endpoint.Bearer(), Body: body, Event: reader.event}); err != nil {
		return nil, err
	}
	return reader.reply(), nil
}

// List fetches the endpoint's list of models.
func List(ctx context.Context, endpoint *wire.Endpoint) ([]byte, error) {
	return endpoint.Get(ctx, "models", "", endpoint.Bearer())
}
