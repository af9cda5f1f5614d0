package search

import (
	"context"

	"hermes-acp/agentcore/config"
)

// List returns the files under root that a search would look at, sorted. If ctx
// ends first, it returns those found so far.
func List(ctx context.Context, home config.Home, root string) ([]string, error) {
	found, err := (&query{home: home, project: root, root: root}).walk(ctx)
	if err != nil {
		return nil, err
	}
	paths := make([]string, len(found.hits))
	for i, hit := range found.hits {
		paths[i] = hit.path
	}
	return paths, nil
}
