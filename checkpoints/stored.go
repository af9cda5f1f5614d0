package checkpoints

import (
	"context"
	"database/sql"
	"encoding/binary"
	"slices"
	"sync"
	"sync/atomic"
)

// fewLookups is how many contents a scan asks the index about one by one.
const fewLookups = 256

// storedHashes spares a scan that meets many new files a query for each.
type storedHashes struct {
	asked    atomic.Int64
	load     sync.Once
	prefixes []uint64 // sorted
	err      error
}

// mayHold is false for a content that the store did not have when it was last looked at.
func (h *storedHashes) mayHold(ctx context.Context, s *Store, hash digest) (bool, error) {
	if h.asked.Add(1) <= fewLookups {
		return true, nil
	}
	h.load.Do(func() {
		h.prefixes, h.err = queryAll(ctx, s.db, func(rows *sql.Rows, prefix *uint64) error {
			var stored digest
			err := rows.Scan(&stored)
			*prefix = binary.BigEndian.Uint64(stored[:])
			return err
		}, `SELECT hash FROM blobs ORDER BY hash`)
	})
	_, found := slices.BinarySearch(h.prefixes, binary.BigEndian.Uint64(hash[:]))
	return found, h.err
}
