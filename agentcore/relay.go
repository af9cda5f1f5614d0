package agentcore

import (
	"context"
	"strings"
	"sync"

	"hermes-acp/agentcore/event"
)

// relay hands events to a front end without making the turn wait for it.
// Whatever piles up meanwhile is joined, and nothing is held back or dropped.
type relay struct {
	front Frontend

	mu      sync.Mutex
	waiting []event.Event
	// started is false until the front end can place this session's events.
	started bool
	// drained is closed when the running drain ends, and nil if none runs.
	drained chan struct{}
}

func (r *relay) show(e event.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.waiting = append(r.waiting, e)
	r.wake()
}

func (r *relay) start() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.started = true
	r.wake()
}

func (r *relay) wake() {
	if r.started && r.drained == nil {
		r.drained = make(chan struct{})
		go r.drain()
	}
}

func (r *relay) drain() {
	for batch := r.take(); batch != nil; batch = r.take() {
		for len(batch) > 0 {
			joined, count := joinLeading(batch)
			r.front.Show(joined)
			batch = batch[count:]
		}
	}
}

func (r *relay) take() []event.Event {
	r.mu.Lock()
	defer r.mu.Unlock()
	batch := r.waiting
	r.waiting = nil
	if batch == nil {
		close(r.drained)
		r.drained = nil
	}
	return batch
}

// flush returns once the front end has been shown everything so far.
func (r *relay) flush(ctx context.Context) {
	r.mu.Lock()
	drained := r.drained
	r.mu.Unlock()
	if drained != nil {
		select {
		case <-drained:
		case <-ctx.Done():
		}
	}
}

// joinLeading returns one event that stands for the first count of a batch.
func joinLeading(batch []event.Event) (joined event.Event, count int) {
	switch first := batch[0].(type) {
	case event.Text:
		return joinText[event.Text](batch)
	case event.Thought:
		return joinText[event.Thought](batch)
	case event.ToolCall:
		for count = 1; count < len(batch); count++ {
			if next, ok := batch[count].(event.ToolCall); !ok || next.ID != first.ID {
				break
			}
		}
		return batch[count-1], count
	}
	return batch[0], 1
}

func joinText[T ~string](batch []event.Event) (joined T, count int) {
	var text strings.Builder
	for _, e := range batch {
		piece, ok := e.(T)
		if !ok {
			break
		}
		text.WriteString(string(piece))
		count++
	}
	return T(text.String()), count
}
