package checkpoints

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAWriteThatKeepsSizeAndMtimeChangesTheStamp(t *testing.T) {
	path, then := filepath.Join(t.TempDir(), "a.txt"), time.Unix(1e9, 0)
	write := func(text string) stamp {
		err := errors.Join(os.WriteFile(path, []byte(text), 0o600), os.Chtimes(path, then, then))
		s, statErr := noFolder().stat(path)
		if err != nil || statErr != nil {
			t.Fatal(err, statErr)
		}
		return s
	}
	before := write("old")
	// Writes within one tick of the clock share a stamp, and are caught as racy instead.
	for deadline := time.Now().Add(10 * time.Second); write("new") == before; {
		if time.Now().After(deadline) {
			t.Fatalf("the stamp stayed %+v", before)
		}
	}
}
