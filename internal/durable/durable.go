// Package durable replaces files so that a crash leaves the old bytes or the new, never a mixture.
package durable

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// maxLinks is how many links Linux follows before it reports a loop.
const maxLinks = 40

// WriteFile replaces path itself, even if it is a link, by a file with exactly this mode.
// It keeps the owner where it may, and leaves no temporary file when it fails.
func WriteFile(path string, data []byte, mode fs.FileMode) error {
	return replace(path, func(temp string) error {
		dir, _ := filepath.Split(path)
		if done, err := createUnnamed(dir+".", temp, func(file *os.File) error { return fill(file, path, data, mode) }); done {
			return err
		}
		file, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return err
		}
		return errors.Join(fill(file, path, data, mode), file.Close())
	})
}

// WriteThrough writes the file that path leads to, so links stay links.
// An existing file keeps its mode, and a new one gets newMode.
func WriteThrough(path string, data []byte, newMode fs.FileMode) error {
	for range maxLinks {
		info, err := os.Lstat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return WriteFile(path, data, newMode)
		case err != nil:
			return err
		case info.Mode()&fs.ModeSymlink == 0:
			return WriteFile(path, data, info.Mode())
		}
		if path, err = followLink(path); err != nil {
			return err
		}
	}
	return fmt.Errorf("write %s: too many levels of symbolic links", path)
}

// Symlink replaces path by a link to target.
func Symlink(target, path string) error {
	return replace(path, func(temp string) error { return os.Symlink(target, temp) })
}

// followLink takes one step, because filepath.EvalSymlinks refuses a link whose target is yet to be made.
func followLink(link string) (string, error) {
	target, err := os.Readlink(link)
	if err != nil {
		return "", err
	}
	if !filepath.IsAbs(target) {
		dir, _ := filepath.Split(link)
		target = dir + target // not Join: ".." after a link is not a lexical matter
	}
	return target, nil
}

func replace(path string, create func(temp string) error) error {
	dir, _ := filepath.Split(path)
	temp := dir + ".hermes-" + rand.Text()[:12] + ".tmp" // not built on the file's name, which may be at the length limit
	err := create(temp)
	if err == nil {
		err = rename(temp, path)
	}
	if err != nil {
		_ = os.Remove(temp)
		return &fs.PathError{Op: "write", Path: path, Err: cause(err)}
	}
	return SyncDir(dir + ".")
}

// cause drops the temporary file's name, which means nothing to the reader.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}

func fill(file *os.File, replaces string, data []byte, mode fs.FileMode) error {
	keepOwner(file, replaces) // first: it says who may read the data, and chown clears the setuid bit
	if _, err := file.Write(data); err != nil {
		return err
	}
	if err := file.Chmod(mode & ModeBits); err != nil && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return file.Sync()
}
