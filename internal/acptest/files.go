package acptest

import (
	"io/fs"
	"os"
	"path/filepath"
)

// Path makes a name absolute. Like every file helper, it takes a relative name as the project's.
func (w *World) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(w.Dir, name)
}

// Write puts a file on disk, making its folders.
func (w *World) Write(name, content string) {
	w.t.Helper()
	must(w.t, writeFile(w.Path(name), content))
}

func writeFile(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o644)
}

// Read returns a file's bytes on disk.
func (w *World) Read(name string) string {
	w.t.Helper()
	data, err := os.ReadFile(w.Path(name))
	must(w.t, err)
	return string(data)
}

// Exists reports whether anything, even a broken link, has this name.
func (w *World) Exists(name string) bool {
	_, err := os.Lstat(w.Path(name))
	return err == nil
}

// Chmod sets a file's permissions.
func (w *World) Chmod(name string, mode fs.FileMode) {
	w.t.Helper()
	must(w.t, os.Chmod(w.Path(name), mode))
}

// Mode returns a file's type and permissions, not following a link.
func (w *World) Mode(name string) fs.FileMode {
	w.t.Helper()
	info, err := os.Lstat(w.Path(name))
	must(w.t, err)
	return info.Mode()
}

// Symlink makes name a link to target.
func (w *World) Symlink(target, name string) {
	w.t.Helper()
	must(w.t, os.Symlink(target, w.Path(name)))
}

// Tree returns the regular files under a folder, by relative path with slashes.
func (w *World) Tree(name string) Files {
	w.t.Helper()
	root, tree := w.Path(name), Files{}
	must(w.t, fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			tree[path] = w.Read(filepath.Join(root, path))
		}
		return err
	}))
	return tree
}

// WantFile checks a file's bytes on disk.
func (w *World) WantFile(name, want string) {
	w.t.Helper()
	Equal(w.t, name, w.Read(name), want)
}

// WantNoFile checks that nothing has this name.
func (w *World) WantNoFile(name string) {
	w.t.Helper()
	if w.Exists(name) {
		w.t.Errorf("%s exists", name)
	}
}

// AwaitFile waits until a file exists.
func (w *World) AwaitFile(name string) {
	w.t.Helper()
	Await(w.t, name+" to exist", func() bool { return w.Exists(name) })
}
