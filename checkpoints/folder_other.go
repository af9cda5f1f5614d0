//go:build !unix

package checkpoints

import (
	"io"
	"io/fs"
	"os"
	"slices"

	"hermes-acp/internal/durable"
)

// folder is an open folder, whose entries are reached by their whole paths.
type folder struct {
	*os.File
	path string
}

// noFolder reaches entries whose names are absolute paths.
func noFolder() folder { return folder{} }

func openFolder(path string) (folder, error) {
	file, err := os.Open(path)
	return folder{file, path}, err
}

// stat has neither an inode nor a time of last change to go by, so the mtime stands in.
func (f folder) stat(name string) (stamp, error) {
	info, err := os.Lstat(childPath(f.path, name))
	if err != nil {
		return stamp{}, err
	}
	s := stamp{kind: Unknown, size: info.Size(), mtime: info.ModTime().UnixNano(), ctime: info.ModTime().UnixNano()}
	switch info.Mode().Type() {
	case 0:
		s.kind, s.mode = File, info.Mode()&durable.ModeBits
	case fs.ModeDir:
		s.kind, s.mode = Dir, info.Mode()&durable.ModeBits
	case fs.ModeSymlink:
		s.kind = Link
	}
	return s, nil
}

// read returns a file's first size bytes, in buffer if they fit.
func (f folder) read(name string, size int64, buffer []byte) ([]byte, error) {
	file, err := os.Open(childPath(f.path, name))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := slices.Grow(buffer[:0], int(size))[:size]
	_, err = io.ReadFull(file, data)
	return data, err
}

// bigBuffer leaves it to read to make room for large files.
func bigBuffer(int64) (buffer []byte, free func()) { return nil, func() {} }
