package agentcore

import (
	"context"

	"hermes-acp/agentcore/mention"
)

func init() {
	declareFeature(100, func(s *Session) part {
		return part{state: &mention.Index{Home: s.agent.home, Roots: s.roots}}
	})
}

// FindFiles completes a path of the workspace.
func (s *Session) FindFiles(ctx context.Context, query string, limit int) []mention.File {
	const usual, most = 50, 1000
	if limit <= 0 {
		limit = usual
	}
	return stateOf[*mention.Index](s).Search(ctx, query, min(limit, most))
}

// GitDiff returns the uncommitted changes in the session's folder.
func (s *Session) GitDiff(ctx context.Context) (string, error) {
	return mention.GitDiff(ctx, s.agent.home, s.Dir())
}
