// Package responses speaks OpenAI's streaming Responses protocol. Nothing is
// stored at the provider: each request carries the whole history.
package responses

import (
	"context"
	"net/http"

	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/provider/wire"
)

const codex = "openai-codex"

// Stream is the protocol's wire.Func.
func Stream(ctx context.Context, endpoint *wire.Endpoint, request *llm.Request, listener llm.Listener) (*llm.Reply, error) {
	body, err := Encode(endpoint, request)
	if err != nil {
		return nil, err
	}
	reader := &replyReader{Draft: wire.Draft{Endpoint: endpoint, Listener: listener}}
	if err := reader.Receive(ctx, wire.Call{Path: "responses", Header: header(endpoint, request.SessionID), Body: body, Event: reader.event}); err != nil {
		return nil, err
	}
	return reader.reply(), nil
}

// List fetches the endpoint's list of models.
func List(ctx context.Context, endpoint *wire.Endpoint) ([]byte, error) {
	query := ""
	if endpoint.Vendor == codex {
		query = "client_version=1.0.0" // it refuses to answer without one
	}
	return endpoint.Get(ctx, "models", query, endpoint.Bearer())
}

// header names the session where that, and not the cache key, picks the cache.
func header(e *wire.Endpoint, session string) http.Header {
	h := e.Bearer()
	if name := map[string]string{codex: "Session_id", "xai": "X-Grok-Conv-Id"}[e.Vendor]; name != "" && session != "" {
		h.Set(name, wire.PlainID(session))
	}
	return h
}
