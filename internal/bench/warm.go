package bench

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// warm reads a tree into the page cache, so that the first agent does not pay for the rest.
// What cannot be read here cannot be read by the agents either, and is passed over.
func warm(tree string) {
	_ = filepath.WalkDir(tree, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if file, err := os.Open(path); err == nil {
				_, _ = io.Copy(io.Discard, file)
				_ = file.Close()
			}
		}
		return nil
	})
}
