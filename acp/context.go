package acp

import (
	"context"
	"errors"

	"hermes-acp/agentcore"
)

type fileSearchParams struct {
	sessionParams
	Query string
	Limit int
}

func init() {
	declare("_hermes/files/search", inSession(func(r *request, session *agentcore.Session, p fileSearchParams) (object, error) {
		return object{"files": session.FindFiles(r.ctx, p.Query, p.Limit)}, nil
	}))
	declare("_hermes/git/diff", inSession(func(r *request, session *agentcore.Session, _ sessionParams) (object, error) {
		diff, err := session.GitDiff(r.ctx)
		return object{"diff": diff}, err
	}))
}

// Diagnostics implements [agentcore.Diagnoser].
func (f *frontend) Diagnostics(ctx context.Context, paths []string, wait bool) ([]agentcore.Diagnostic, error) {
	if !f.server.extended() {
		return nil, errors.ErrUnsupported
	}
	var reply struct{ Diagnostics []agentcore.Diagnostic }
	err := f.server.call(ctx, "_hermes/diagnostics", object{"sessionId": f.id, "paths": paths, "wait": wait}, &reply)
	return reply.Diagnostics, err
}
