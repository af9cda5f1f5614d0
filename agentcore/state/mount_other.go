//go:build !linux

package state

// isSharedWithHost is a concern only inside a Linux container or virtual machine.
func isSharedWithHost(string) bool { return false }
