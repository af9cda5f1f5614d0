//go:build unix

package durable

import (
	"io/fs"
	"os"
	"syscall"
)

// IsShared reports whether a file has other names, or an owner whom we could
// not give a replacement.
func IsShared(_ string, info fs.FileInfo) bool {
	stat, user := info.Sys().(*syscall.Stat_t), os.Geteuid()
	return stat.Nlink > 1 || user != 0 && int(stat.Uid) != user
}
