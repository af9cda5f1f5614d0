package checkpoints

import (
	"context"
	"database/sql"
	"encoding/json"
	"os"
	"slices"
	"strings"
)

// packSizes leaves out a pack that cannot be looked at, which then counts as lost.
func (b *blobs) packSizes() map[string]int64 {
	sizes := map[string]int64{}
	entries, _ := os.ReadDir(b.dir)
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), packSuffix) {
			continue
		}
		if info, err := os.Stat(childPath(b.dir, entry.Name())); err == nil {
			sizes[entry.Name()] = info.Size()
		}
	}
	return sizes
}

// inventory notes the size of each pack, for intactSince.
func (b *blobs) inventory() []byte {
	encoded, _ := json.Marshal(b.packSizes()) // numbers always encode
	return encoded
}

// intactSince reports whether no content has gone with a pack that was removed or cut short.
// Packs only grow, so the index is consulted only after damage or a repack.
func (b *blobs) intactSince(ctx context.Context, inventory []byte) (bool, error) {
	var then map[string]int64
	grown, now := json.Unmarshal(inventory, &then) == nil, b.packSizes()
	for name, size := range then {
		grown = grown && now[name] >= size
	}
	if grown {
		return true, nil
	}
	ends, err := queryAll(ctx, b.db, func(rows *sql.Rows, end *location) error { return rows.Scan(&end.pack, &end.start) },
		`SELECT pack, max(start + length) FROM blobs GROUP BY pack`)
	now = b.packSizes()
	return !slices.ContainsFunc(ends, func(end location) bool { return now[end.pack] < end.start }), err
}
