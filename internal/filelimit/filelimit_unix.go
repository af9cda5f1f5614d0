//go:build unix

package filelimit

import "syscall"

// raise seldom needs to ask: Go starts with the soft limit one below the hard one where it may.
func raise(wanted func() int) {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil || limit.Cur+1 >= limit.Max {
		return
	}
	if target := min(uint64(max(wanted(), 0)), limit.Max); target > limit.Cur {
		limit.Cur = target
		_ = syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit) // The system may allow less than it says.
	}
}
