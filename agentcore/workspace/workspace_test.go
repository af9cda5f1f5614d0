package workspace

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"hermes-acp/checkpoints"
)

func TestKeepEndings(t *testing.T) {
	for _, c := range []struct{ original, text, want string }{
		{"a\nb\n", "a\nc\n", "a\nc\n"},
		{"a\r\nb", "a\nb\nc", "a\r\nb\r\nc"},
		{"a\r\nb\nc\r\nd", "a\nB\nC\nd", "a\r\nB\nC\r\nd"},
		{"a\r\nb\n", "0\na\n1\nb\n2\n", "0\r\na\r\n1\r\nb\n2\n"},
		{"a\r\r\nb\n", "a\r\nB\n", "a\r\r\nB\n"},
	} {
		if got := keepEndings(c.original, c.text); got != c.want {
			t.Errorf("keepEndings(%q, %q) = %q, want %q", c.original, c.text, got, c.want)
		}
	}
}

func TestJudge(t *testing.T) {
	type look struct {
		disk, buffer string
		want         bufferState
	}
	for name, looks := range map[string][]look{
		"typing":             {{"a\n", "a\nb\n", dirty}, {"a\n", "a\nbc\n", dirty}},
		"late reload":        {{"1\n", "1\n", inStep}, {"2\n", "1\n", behind}, {"3\n", "2\n", behind}, {"3\n", "3\n", inStep}},
		"undo in the editor": {{"1\n", "1\n", inStep}, {"2\n", "2\n", inStep}, {"2\n", "1\n", dirty}},
		"saved and typed on": {{"a\n", "a\n", inStep}, {"a\nsaved\n", "a\nsaved\ntyped\n", dirty}},
		"both moved":         {{"a\n", "a\n", inStep}, {"a\nshell\n", "typed\na\n", diverged}, {"a\nshell\n", "a\nshell\n", inStep}},
	} {
		w := New([]string{t.TempDir()}, nil)
		for i, l := range looks {
			if got := w.judge("f", l.disk, l.buffer); got != l.want {
				t.Errorf("%s, look %d: got state %d, want %d", name, i+1, got, l.want)
			}
		}
	}
}

// planWrite plans new text for the file f in dir.
func planWrite(t *testing.T, dir string, buffers Buffers, text string) *Plan {
	t.Helper()
	w := New([]string{dir}, buffers)
	file, err := w.Open(t.Context(), w.Abs("f"))
	if err != nil {
		t.Fatal(err)
	}
	plan, err := w.Plan([]Change{{File: file, Source: file, Text: text}})
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func folderWithFile(t *testing.T, text string) (dir string, read func() string) {
	t.Helper()
	dir = t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "f"), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return dir, func() string {
		data, _ := os.ReadFile(filepath.Join(dir, "f"))
		return string(data)
	}
}

func TestNothingIsWrittenWithoutACheckpoint(t *testing.T) {
	dir, read := folderWithFile(t, "old")
	cause := errors.New("no store")
	_, err := planWrite(t, dir, nil, "new").Apply(t.Context(), checkpoints.Unavailable(cause), true)
	if !errors.Is(err, cause) || read() != "old" {
		t.Errorf("got %v and %q", err, read())
	}
}

func TestOnlyOneOfRacingSessionsWrites(t *testing.T) {
	dir, _ := folderWithFile(t, "old")
	var plans []*Plan
	for range 8 {
		plans = append(plans, planWrite(t, dir, nil, "new"))
	}
	var written atomic.Int32
	var sessions sync.WaitGroup
	for _, plan := range plans {
		sessions.Go(func() {
			if _, err := plan.Apply(t.Context(), nil, true); err == nil {
				written.Add(1)
			} else if !errors.Is(err, ErrChanged) {
				t.Error(err)
			}
		})
	}
	if sessions.Wait(); written.Load() != 1 {
		t.Errorf("%d sessions wrote", written.Load())
	}
}

// halfSaver is an editor whose saves break off.
type halfSaver struct{}

func (halfSaver) ReadBuffer(_ context.Context, path string) (string, error) {
	data, err := os.ReadFile(path)
	return string(data), err
}

func (halfSaver) WriteBuffer(_ context.Context, path, text string) error {
	return errors.Join(os.WriteFile(path, []byte(text[:len(text)/2]), 0o644), errors.New("disk full"))
}

func TestAnEditorsBrokenSaveIsRepaired(t *testing.T) {
	dir, read := folderWithFile(t, "old")
	if _, err := planWrite(t, dir, halfSaver{}, "new text").Apply(t.Context(), nil, true); err == nil || read() != "old" {
		t.Errorf("got %v and %q", err, read())
	}
}
