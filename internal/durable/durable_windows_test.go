package durable

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func existing(t *testing.T, mode os.FileMode) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a.txt")
	if err := WriteFile(path, []byte("old"), mode); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantAlone(t *testing.T, path, want string, mode os.FileMode) {
	t.Helper()
	data, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(filepath.Dir(path))
	info, err := os.Stat(path)
	if err != nil {
		t.Fatal(err)
	}
	if string(data) != want || info.Mode() != mode || len(entries) != 1 {
		t.Errorf("got %q with mode %v among %v, want only %q with mode %v", data, info.Mode(), entries, want, mode)
	}
}

func TestAReadOnlyFileIsReplaced(t *testing.T) {
	path := existing(t, 0o444)
	if err := WriteThrough(path, []byte("new"), 0o666); err != nil {
		t.Fatal(err)
	}
	wantAlone(t, path, "new", 0o444)
}

func TestAWriteWaitsForAReader(t *testing.T) {
	path := existing(t, 0o666)
	reader, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	time.AfterFunc(busyPatience/10, func() { reader.Close() })
	if err := WriteFile(path, []byte("new"), 0o666); err != nil {
		t.Fatal(err)
	}
	wantAlone(t, path, "new", 0o666)
}

func TestAFileHeldOpenIsLeftAsItWas(t *testing.T) {
	path := existing(t, 0o444)
	reader, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	if err := WriteFile(path, []byte("new"), 0o444); err == nil {
		t.Error("the write succeeded")
	}
	wantAlone(t, path, "old", 0o444)
}
