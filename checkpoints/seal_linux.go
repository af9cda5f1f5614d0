package checkpoints

import (
	"time"

	"golang.org/x/sys/unix"
)

// seal returns a number that changes whenever a name enters or leaves the folder, or 0 if there is
// none to rely on. Only local file systems that are known to keep a folder's ctime are trusted.
func (f folder) seal() int64 {
	var system unix.Statfs_t
	var info unix.Stat_t
	now := time.Now()
	if unix.Fstatfs(f.fd, &system) != nil || unix.Fstat(f.fd, &info) != nil || isRacy(info.Ctim.Nano(), now) {
		return 0
	}
	switch uint32(system.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.TMPFS_MAGIC:
		const oddMixer = 0x9e3779b97f4a7c15 // folders made in one tick differ only by inode
		return info.Ctim.Nano() ^ int64(info.Ino*oddMixer)
	}
	return 0
}
