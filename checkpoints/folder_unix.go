//go:build unix

package checkpoints

import (
	"errors"
	"io"
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

// folder is an open folder. Its entries are reached through the descriptor, which
// spares the kernel a walk down the whole path for each of them.
type folder struct {
	*os.File
	path string
	fd   int
}

// noFolder reaches entries whose names are absolute paths.
func noFolder() folder { return folder{fd: unix.AT_FDCWD} }

func openFolder(path string) (folder, error) {
	fd, err := uninterrupted(func() (int, error) {
		return unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	})
	if err != nil {
		return folder{}, err
	}
	return folder{os.NewFile(uintptr(fd), path), path, fd}, nil
}

func (f folder) stat(name string) (stamp, error) {
	var info unix.Stat_t
	if _, err := uninterrupted(func() (int, error) { return 0, unix.Fstatat(f.fd, name, &info, unix.AT_SYMLINK_NOFOLLOW) }); err != nil {
		return stamp{}, err
	}
	s := stamp{kind: Unknown, size: info.Size, mtime: info.Mtim.Nano(), ctime: info.Ctim.Nano(), inode: info.Ino}
	mode := uint32(info.Mode) //nolint:unconvert // it has 16 bits on macOS
	switch mode & unix.S_IFMT {
	case unix.S_IFREG:
		s.kind, s.mode = File, fileMode(mode)
	case unix.S_IFDIR:
		s.kind, s.mode = Dir, fileMode(mode)
	case unix.S_IFLNK:
		s.kind = Link
	}
	return s, nil
}

// read returns a file's first size bytes, in buffer if they fit. It neither follows a link
// nor waits on a pipe, should one have taken the file's place.
func (f folder) read(name string, size int64, buffer []byte) ([]byte, error) {
	fd, err := uninterrupted(func() (int, error) {
		return unix.Openat(f.fd, name, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	})
	if err != nil {
		return nil, err
	}
	defer func() { _ = unix.Close(fd) }()
	data := slices.Grow(buffer[:0], int(size))[:size]
	for done := 0; done < len(data); {
		n, err := uninterrupted(func() (int, error) { return unix.Pread(fd, data[done:], int64(done)) })
		if err != nil {
			return nil, err
		}
		if n == 0 {
			return nil, io.ErrUnexpectedEOF
		}
		done += n
	}
	return data, nil
}

// uninterrupted repeats a call that a signal broke off, as happens on network and FUSE file systems.
func uninterrupted(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); err == nil || !errors.Is(err, unix.EINTR) {
			return n, err
		}
	}
}

// bigBuffer is room for large files outside the heap, where the collector would double its cost.
// Only the pages that get used take up memory.
func bigBuffer(size int64) (buffer []byte, free func()) {
	buffer, err := unix.Mmap(-1, 0, int(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		return nil, func() {}
	}
	return buffer, func() { _ = unix.Munmap(buffer) }
}
