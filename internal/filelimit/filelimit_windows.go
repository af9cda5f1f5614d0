package filelimit

// Windows has no such limit.
func raise(func() int) {}
