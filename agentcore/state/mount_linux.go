package state

import "golang.org/x/sys/unix"

// isSharedWithHost reports a 9p or FUSE mount, as virtiofs is. WAL seems to work
// there, but its shared memory does not reach a process on the other side.
func isSharedWithHost(dir string) bool {
	var fs unix.Statfs_t
	return unix.Statfs(dir, &fs) == nil && (fs.Type == unix.V9FS_MAGIC || fs.Type == unix.FUSE_SUPER_MAGIC)
}
