package sqlitedb

import (
	"context"
	"database/sql"
	"errors"
	"math/rand/v2"
	"sync"
	"time"
)

// lockPatience is how long upstream waits to store a transcript.
const lockPatience = time.Minute

// pool lends a bounded number of connections. Unlike database/sql's, it lets a
// transaction prepare a statement that later transactions reuse.
type pool struct {
	db    *sql.DB
	slots chan struct{}

	mu   sync.Mutex
	idle []*conn
}

func newPool(db *sql.DB, size int) *pool {
	return &pool{db: db, slots: make(chan struct{}, size)}
}

// use calls fn with a connection, again and again while the file is locked.
func (p *pool) use(ctx context.Context, fn func(*conn) error) error {
	deadline := time.Now().Add(lockPatience)
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		err := p.useOnce(ctx, fn)
		if !IsBusy(err) || time.Now().After(deadline) {
			return err
		}
		select {
		case <-time.After(pause + rand.N(pause)):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (p *pool) useOnce(ctx context.Context, fn func(*conn) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case p.slots <- struct{}{}:
		defer func() { <-p.slots }()
	case <-ctx.Done():
		return ctx.Err()
	}
	c, err := p.take(ctx)
	if err != nil {
		return err
	}
	defer p.put(c)
	if err = fn(c); err != nil && ctx.Err() != nil {
		c.spoiled = true // an interrupt may still be pending on it
		return ctx.Err()
	}
	return err
}

func (p *pool) take(ctx context.Context) (*conn, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := len(p.idle) - 1; last >= 0 {
		c := p.idle[last]
		p.idle = p.idle[:last]
		return c, nil
	}
	opened, err := p.db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	return &conn{Conn: opened, statements: map[string]*sql.Stmt{}}, nil
}

func (p *pool) put(c *conn) {
	if c.spoiled {
		_ = c.close() // the caller already has the error that spoiled it
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, c)
}

func (p *pool) close() (err error) {
	for range cap(p.slots) {
		p.slots <- struct{}{}
	}
	for _, c := range p.idle {
		err = errors.Join(err, c.close())
	}
	p.idle = nil
	for range cap(p.slots) {
		<-p.slots
	}
	return err
}
