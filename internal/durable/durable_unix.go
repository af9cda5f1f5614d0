//go:build unix

package durable

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// ModeBits are the parts of a file's mode that chmod sets.
const ModeBits = fs.ModePerm | fs.ModeSetuid | fs.ModeSetgid | fs.ModeSticky

// SyncDir makes the creation, renaming and removal of dir's entries durable.
func SyncDir(dir string) error {
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	err = folder.Sync()
	if errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		return nil // some network and FUSE file systems cannot sync a folder
	}
	return err
}

// keepOwner gives file the owner of the one it replaces, or at least the group: only root may give a file away.
func keepOwner(file *os.File, replaces string) {
	info, err := os.Lstat(replaces)
	if err != nil {
		return
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok && file.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = file.Chown(-1, int(stat.Gid))
	}
}

func rename(from, to string) error { return os.Rename(from, to) }
