package workspace

import (
	"errors"
	"os"
	"path/filepath"

	"hermes-acp/checkpoints"
	"hermes-acp/internal/durable"
)

// writeDisk gives the file on disk another version, or leaves it as it is.
func (f *File) writeDisk(to version) error {
	switch {
	case to.content.Kind == checkpoints.Absent:
		return os.Remove(f.Path)
	case f.disk.Kind == checkpoints.Absent:
		return create(f.Path, to)
	case !f.shared:
		return durable.WriteFile(f.Path, to.content.Data, to.content.Mode)
	}
	if err := durable.Overwrite(f.Path, to.content.Data); err != nil {
		return errors.Join(err, durable.Overwrite(f.Path, f.disk.Data))
	}
	return nil
}

// create claims the name first, so that it never replaces a file that has just
// appeared, and so that the umask has its say.
func create(path string, to version) error {
	if to.twin != "" && os.Link(to.twin, path) == nil {
		return durable.SyncDir(filepath.Dir(path))
	}
	mode := to.content.Mode
	if to.fresh {
		mode = 0o666
	}
	claim, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	info, err := claim.Stat()
	if err = errors.Join(err, claim.Close()); err == nil {
		if to.fresh {
			mode = info.Mode()
		}
		err = durable.WriteFile(path, to.content.Data, mode)
	}
	if err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
