package durable

import (
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// createUnnamed fills a file that gets its name only once it is whole, so that a
// kill leaves no half-written one behind. It reports false where that cannot be done.
func createUnnamed(dir, name string, fill func(*os.File) error) (done bool, err error) {
	file, err := os.OpenFile(dir, unix.O_TMPFILE|os.O_WRONLY, 0o600)
	if err != nil {
		return false, nil
	}
	defer file.Close()
	if err := fill(file); err != nil {
		return true, err
	}
	self := "/proc/self/fd/" + strconv.Itoa(int(file.Fd()))
	return unix.Linkat(unix.AT_FDCWD, self, unix.AT_FDCWD, name, unix.AT_SYMLINK_FOLLOW) == nil, nil
}
