package checkpoints

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"hermes-acp/internal/sqlitedb"
)

// batch gathers the contents that one transaction will refer to. It belongs to one goroutine
// and has a pack to itself, so batches compress and sync side by side.
type batch struct {
	store  *Store
	writer *packWriter
	added  map[digest]location
	reused map[digest]bool
}

// newBatch starts a batch, which the caller must close.
func (s *Store) newBatch() *batch {
	return &batch{store: s, added: map[digest]location{}, reused: map[digest]bool{}}
}

// keep adds a content's data to the batch and returns its state.
func (b *batch) keep(ctx context.Context, content Content) (state, error) {
	s := content.state()
	if !s.kind.hasData() {
		return s, nil
	}
	return s, b.put(ctx, s.hash, bytes.NewReader(content.Data))
}

// put stores source, which must have this hash, unless a sound copy is stored already.
// Reading that copy back means that damage to an old checkpoint never spreads to a new one.
func (b *batch) put(ctx context.Context, hash digest, source io.Reader) error {
	if _, ok := b.added[hash]; ok || b.reused[hash] {
		return nil
	}
	err := b.store.blobs.copyTo(ctx, io.Discard, hash)
	if err == nil {
		b.reused[hash] = true
	}
	if !errors.Is(err, ErrDamaged) {
		return err
	}
	if b.writer == nil {
		if b.writer, err = b.store.blobs.acquire(); err != nil {
			return err
		}
	}
	read, at, err := b.writer.add(source)
	if err != nil {
		return err
	}
	if read != hash {
		return errors.New("the content changed while it was being saved; try again")
	}
	b.added[hash] = at
	return nil
}

// commit makes the contents durable, and only then commits them with the records that refer to them.
func (b *batch) commit(ctx context.Context, record func(*sqlitedb.Tx) error) error {
	if len(b.added) > 0 {
		if err := b.writer.file.Sync(); err != nil {
			return err
		}
	}
	return b.store.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		if err := b.index(tx); err != nil {
			return err
		}
		return record(tx)
	})
}

func (b *batch) index(tx *sqlitedb.Tx) error {
	for hash := range b.reused {
		var present bool
		if err := tx.QueryRow(`SELECT EXISTS (SELECT 1 FROM blobs WHERE hash = ?)`, hash).Scan(&present); err != nil {
			return err
		}
		if !present {
			return fmt.Errorf("content %x left the store while it was being saved; try again", hash[:6])
		}
	}
	for hash, at := range b.added {
		if _, err := tx.Exec(`INSERT INTO blobs (hash, pack, start, length, size) VALUES (?1, ?2, ?3, ?4, ?5)
			ON CONFLICT DO UPDATE SET pack = ?2, start = ?3, length = ?4, size = ?5`,
			hash, at.pack, at.start, at.length, at.size); err != nil {
			return err
		}
	}
	return nil
}

// close gives the pack back. It is held until after the commit, so a locked pack may hold contents not yet indexed.
func (b *batch) close() {
	if b.writer != nil {
		b.store.blobs.release(b.writer)
	}
}
