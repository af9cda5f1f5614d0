package acp

import (
	"cmp"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"hermes-acp/agentcore/state"
)

const sessionsPerPage = 50

func init() {
	declare(sdk.AgentMethodSessionList, (*request).listSessions)
	declare(sdk.AgentMethodSessionDelete, func(r *request, p sdk.DeleteSessionRequest) (empty, error) {
		return empty{}, r.agent.Delete(r.ctx, string(p.SessionId))
	})
	declare(sdk.AgentMethodSessionSetTitle, func(r *request, p sdk.UnstableSetSessionTitleRequest) (sdk.UnstableSetSessionTitleResponse, error) {
		title, err := r.agent.SetTitle(r.ctx, string(p.SessionId), p.Title)
		return sdk.UnstableSetSessionTitleResponse{Title: title}, err
	})
}

func (r *request) listSessions(params sdk.ListSessionsRequest) (sdk.ListSessionsResponse, error) {
	rows, next, err := r.agent.List(r.ctx, state.Query{Cwd: valueOf(params.Cwd), Cursor: valueOf(params.Cursor), Limit: sessionsPerPage})
	page := sdk.ListSessionsResponse{Sessions: make([]sdk.SessionInfo, len(rows)), NextCursor: optional(next)}
	for i, row := range rows {
		page.Sessions[i] = r.sessionInfo(row)
	}
	return page, err
}

func (s *server) sessionInfo(row state.Session) sdk.SessionInfo {
	return sdk.SessionInfo{
		SessionId: sdk.SessionId(row.ID), Title: optional(row.Title), AdditionalDirectories: row.Roots,
		// ACP requires a folder, and upstream's older sessions name none.
		Cwd:       cmp.Or(row.Cwd, s.agent.Home().Dir),
		UpdatedAt: new(row.Updated.UTC().Format(time.RFC3339)),
	}
}

// optional returns nil for the zero value, which leaves a field out.
func optional[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

func valueOf[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}
