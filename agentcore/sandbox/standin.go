package sandbox

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// standIn is an empty .git folder, there to be mounted over so that a command
// cannot make a repository. Removing it would lift the mount in every sandbox,
// so its users, in any process, hold a shared lock and the last one removes it.
type standIn struct{ lock *flock.Flock }

// holdGit makes sure that root has a .git for as long as the launch lasts.
func (l *Launch) holdGit(ctx context.Context, root string) error {
	path := filepath.Join(root, ".git")
	for {
		if err := os.Mkdir(path, 0o755); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
		info, err := os.Lstat(path)
		if entries, _ := os.ReadDir(path); err == nil && (!info.IsDir() || len(entries) > 0) {
			return nil
		}
		s := &standIn{flock.New(path, flock.SetFlag(os.O_RDONLY))}
		if _, err := s.lock.TryRLockContext(ctx, time.Millisecond); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if s.inPlace() {
			l.standIns = append(l.standIns, s)
			return nil
		}
		s.lock.Close()
	}
}

func (s *standIn) inPlace() bool {
	locked, lockedErr := s.lock.Stat()
	now, err := os.Lstat(s.lock.Path())
	return s.lock.RLocked() && lockedErr == nil && err == nil && os.SameFile(locked, now)
}

func (s *standIn) release() {
	s.lock.Close()
	if last, _ := s.lock.TryLock(); last {
		_ = os.Remove(s.lock.Path()) // fails if the user has run git init meanwhile
	}
	s.lock.Close()
}
