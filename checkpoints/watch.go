package checkpoints

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"
)

// quietTime joins a burst of announcements into one call.
const quietTime = 25 * time.Millisecond

// signalFile is in a folder of its own, so that watching it does not see the database's writes.
func signalFile(dir string) string { return filepath.Join(dir, "signal", "changed") }

// Exists reports whether dir holds a store.
func Exists(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "records.db"))
	return err == nil
}

// Announce tells every watcher, in any process, that files or review have moved.
func (s *Store) Announce() {
	// The folder is made by the first watcher, so a failure means that nobody listens.
	_ = os.WriteFile(signalFile(s.dir), []byte{'\n'}, 0o600)
}

// Watch calls changed after each Announce on the store in dir, until ctx ends.
// It returns at once, does not open the store, and uses no CPU while nothing happens.
func Watch(ctx context.Context, dir string, changed func()) error {
	folder := filepath.Dir(signalFile(dir))
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	if err := watcher.Add(folder); err != nil {
		watcher.Close()
		return err
	}
	go func() {
		defer watcher.Close()
		var due <-chan time.Time
		for {
			select {
			case <-ctx.Done():
				return
			case <-due:
				due = nil
				changed()
				continue
			case <-watcher.Events:
			case <-watcher.Errors: // such as an overflow, which may have hidden an event
			}
			if due == nil {
				due = time.After(quietTime)
			}
		}
	}()
	return nil
}
