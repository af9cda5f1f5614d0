package agentcore

import (
	"context"
	"sync"

	"hermes-acp/agentcore/state"
)

// journal writes to state.db in order, beside the turn, so that the model is
// not kept waiting and another program's lock cannot block a cancel. A write
// that fails stays first in line and is tried again with the next one.
type journal struct {
	agent *Agent

	mu      sync.Mutex
	backlog []stateWrite
	failure error
	// drained is closed when the running drain ends, and nil if none runs.
	drained chan struct{}
}

type stateWrite func(context.Context, *state.DB) error

func (j *journal) add(write stateWrite) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.backlog = append(j.backlog, write)
	j.wake()
}

func (j *journal) wake() {
	if j.drained == nil && len(j.backlog) > 0 {
		j.drained = make(chan struct{})
		go j.drain(j.backlog[0])
	}
}

func (j *journal) drain(write stateWrite) {
	for write != nil {
		db, err := j.agent.state.get(j.agent.ctx)
		if err == nil {
			err = write(j.agent.ctx, db)
		}
		write = j.next(err)
	}
}

func (j *journal) next(err error) stateWrite {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.failure = err; err == nil {
		j.backlog[0] = nil
		if j.backlog = j.backlog[1:]; len(j.backlog) > 0 {
			return j.backlog[0]
		}
	}
	close(j.drained)
	j.drained = nil
	return nil
}

// flush returns once everything added so far is stored, or says why it is not.
func (j *journal) flush(ctx context.Context) error {
	j.mu.Lock()
	j.wake()
	drained := j.drained
	j.mu.Unlock()
	if drained == nil {
		return nil
	}
	select {
	case <-drained:
	case <-ctx.Done():
		return ctx.Err()
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.failure
}
