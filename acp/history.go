package acp

import (
	"cmp"
	"strings"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"hermes-acp/agentcore/state"
)

const sessionsPerPage = 50

func init() {
	declare(sdk.AgentMethodSessionList, (*request).listSessions)
	declare(extensionPrefix+"sessions/search", (*request).searchSessions)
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

// foundSession is a SessionInfo with more fields. Embedding one would encode only its own.
type foundSession struct {
	SessionID             sdk.SessionId `json:"sessionId"`
	Cwd                   string        `json:"cwd"`
	AdditionalDirectories []string      `json:"additionalDirectories,omitempty"`
	Title                 *string       `json:"title,omitempty"`
	UpdatedAt             *string       `json:"updatedAt"`
	Snippet               string        `json:"snippet,omitempty"`
	Source                string        `json:"source"`
}

// searchSessions answers an empty query with the newest sessions.
func (r *request) searchSessions(params struct{ Query, Cwd string }) (map[string][]foundSession, error) {
	hits, err := r.agent.Search(r.ctx, state.SearchQuery{Text: params.Query, Cwd: params.Cwd, Limit: sessionsPerPage})
	if strings.TrimSpace(params.Query) == "" {
		var rows []state.Session
		rows, _, err = r.agent.List(r.ctx, state.Query{Cwd: params.Cwd, Limit: sessionsPerPage})
		for _, row := range rows {
			hits = append(hits, state.Hit{Session: row})
		}
	}
	unmark := strings.NewReplacer(">>>", "", "<<<", "")
	found := make([]foundSession, len(hits))
	for i, hit := range hits {
		info := r.sessionInfo(hit.Session)
		found[i] = foundSession{info.SessionId, info.Cwd, info.AdditionalDirectories, info.Title, info.UpdatedAt, unmark.Replace(hit.Snippet), hit.Source}
	}
	return map[string][]foundSession{"sessions": found}, err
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
