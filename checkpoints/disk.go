package checkpoints

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"hermes-acp/internal/durable"
)

// disk carries every write to a pack or a project, so that tests can watch their order and make them fail.
// Put and Remove are durable on return.
type disk interface {
	// Append opens a pack for appending, creating it if need be.
	Append(path string) (packFile, error)
	SyncDir(dir string) error
	// Put makes path hold content. A file or link replaces a file or link; a folder is made or given its mode.
	Put(path string, content Content) error
	// Remove removes a file, a link or an empty folder.
	Remove(path string) error
}

type packFile interface {
	io.WriteCloser
	Sync() error
}

type realDisk struct{}

func (realDisk) Append(path string) (packFile, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
}

func (realDisk) SyncDir(dir string) error { return durable.SyncDir(dir) }

func (realDisk) Put(path string, content Content) error {
	switch content.Kind {
	case File:
		return durable.WriteFile(path, content.Data, content.Mode)
	case Link:
		return durable.Symlink(string(content.Data), path)
	}
	if err := os.Mkdir(path, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	if content.Mode != 0 { // a folder with no recorded mode gets the umask's
		if err := os.Chmod(path, content.Mode); err != nil {
			return err
		}
	}
	return durable.SyncDir(filepath.Dir(path))
}

func (realDisk) Remove(path string) error {
	if err := os.Remove(path); err != nil {
		return err
	}
	return durable.SyncDir(filepath.Dir(path))
}
