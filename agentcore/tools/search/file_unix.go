//go:build unix

package search

import (
	"errors"
	"io"
	"syscall"
)

// file is a bare descriptor. An os.File spends a system call on
// offering each file to the network poller.
type file int

// open neither follows nor blocks on a link or pipe that has just replaced the file.
func open(path string) (file, error) {
	fd, err := uninterrupted(func() (int, error) {
		return syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC|syscall.O_NONBLOCK|syscall.O_NOFOLLOW, 0)
	})
	return file(fd), err
}

func (f file) Read(p []byte) (int, error) {
	n, err := uninterrupted(func() (int, error) { return syscall.Read(int(f), p) })
	if n == 0 && err == nil {
		err = io.EOF
	}
	return max(n, 0), err
}

func (f file) Close() error { return syscall.Close(int(f)) }

func uninterrupted(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); !errors.Is(err, syscall.EINTR) {
			return n, err
		}
	}
}
