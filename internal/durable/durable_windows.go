package durable

import "os"

// SyncDir does nothing: Windows cannot flush a folder opened for reading, and NTFS journals its entries.
func SyncDir(string) error { return nil }

// keepOwner does nothing: a new file inherits its folder's access rules.
func keepOwner(*os.File, string) {}
