// Package sidelock guards a file that several programs rewrite, as upstream
// does: by an exclusive lock on a neighbour whose name ends in ".lock".
package sidelock

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	patience = 30 * time.Second
	retry    = 2 * time.Millisecond
)

// With makes path's folder and calls change while holding path's lock.
func With(ctx context.Context, path string, change func() error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	lock := flock.New(path + ".lock")
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, retry); errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("Another program has kept %s locked for %s. Try again when it has finished.", path, patience)
	} else if err != nil {
		return fmt.Errorf("lock %s: %w", path, err)
	}
	return change()
}
