//go:build unix

package search

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestPipesAreNeverOpened(t *testing.T) {
	dir := project(t, map[string]string{"a": "find"})
	for _, name := range []string{"pipe", ".gitignore"} {
		if err := syscall.Mkfifo(filepath.Join(dir, name), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if r, err := search(t.Context(), dir, `{"pattern":"find"}`); err != nil || r.TotalCount != 1 || r.Warning != "" {
		t.Errorf("got %+v, %v", r, err)
	}
	if _, err := search(t.Context(), dir, `{"pattern":"find","path":"pipe"}`); err == nil || !strings.Contains(err.Error(), "device, pipe") {
		t.Errorf("error = %v", err)
	}
}
