package durable

import (
	"errors"
	"os"
)

// Overwrite writes in place, for a file that a rename would part from its other
// names or its owner. It is not atomic. It truncates last, so that the old
// content still has its blocks to go back to when the disk is full.
func Overwrite(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if _, err = file.Write(data); err == nil {
		err = errors.Join(file.Truncate(int64(len(data))), file.Sync())
	}
	return errors.Join(err, file.Close())
}
