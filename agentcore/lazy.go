package agentcore

import (
	"context"
	"io"
	"os"
)

// lazy opens a resource on first use. A failure is not remembered, so the
// user can mend its cause without a restart.
type lazy[T io.Closer] struct {
	open func(context.Context) (T, error)
	// lock is a channel so that waiting for it can be cancelled.
	lock           chan struct{}
	value          T
	opened, closed bool
}

func newLazy[T io.Closer](open func(context.Context) (T, error)) *lazy[T] {
	return &lazy[T]{open: open, lock: make(chan struct{}, 1)}
}

func (l *lazy[T]) get(ctx context.Context) (value T, err error) {
	select {
	case l.lock <- struct{}{}:
		defer func() { <-l.lock }()
	case <-ctx.Done():
		return value, ctx.Err()
	}
	if l.closed {
		return value, os.ErrClosed
	}
	if !l.opened {
		l.value, err = l.open(ctx)
		l.opened = err == nil
	}
	return l.value, err
}

// warm opens the resource ahead of need. Its first user reports any failure.
func (l *lazy[T]) warm(ctx context.Context) {
	go func() { _, _ = l.get(ctx) }()
}

func (l *lazy[T]) close() error {
	l.lock <- struct{}{}
	defer func() { <-l.lock }()
	wasOpen := l.opened
	l.opened, l.closed = false, true
	if !wasOpen {
		return nil
	}
	return l.value.Close()
}
