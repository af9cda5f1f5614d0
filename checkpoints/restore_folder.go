package checkpoints

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// performInFolder makes a write, and opens up its folder meanwhile if that is read-only and is being
// restored or removed itself. The mode of any other folder is the user's to change.
func (p *plan) performInFolder(ctx context.Context, a *action) error {
	folder := p.actions[filepath.Dir(a.Path)]
	if folder == nil || folder.Problem != "" || folder.write.before == folder.write.after {
		return p.perform(ctx, a)
	}
	const ownerWrites fs.FileMode = 0o200
	info, err := os.Lstat(folder.Path)
	if err != nil || !info.IsDir() || info.Mode()&ownerWrites != 0 || os.Chmod(folder.Path, info.Mode()|ownerWrites) != nil {
		return p.perform(ctx, a)
	}
	err = p.perform(ctx, a)
	return errors.Join(err, os.Chmod(folder.Path, info.Mode()))
}
