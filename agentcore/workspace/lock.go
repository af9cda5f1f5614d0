package workspace

import (
	"context"
	"slices"
	"sync"
)

// writing maps each path that a session of this process is writing to a channel
// that closes when it has done. Without it, two sessions could both find a file
// unchanged, and the second would overwrite the first.
var writing sync.Map

func (p *Plan) lock(ctx context.Context) (unlock func(), err error) {
	var paths, held []string
	for _, step := range p.steps {
		paths = append(paths, step.file.Path)
	}
	slices.Sort(paths) // one order for all, so none waits in a circle
	done := make(chan struct{})
	unlock = func() {
		for _, path := range held {
			writing.Delete(path)
		}
		close(done)
	}
	for len(held) < len(paths) {
		other, busy := writing.LoadOrStore(paths[len(held)], done)
		if !busy {
			held = paths[:len(held)+1]
			continue
		}
		select {
		case <-other.(chan struct{}):
		case <-ctx.Done():
			unlock()
			return nil, ctx.Err()
		}
	}
	return unlock, nil
}
