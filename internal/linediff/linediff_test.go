package linediff

import (
	"strings"
	"testing"
)

func FuzzEditsGiveTheNewText(f *testing.F) {
	f.Add("a\nb\nc\n", "c\nb\nb\na")
	f.Add("\xff\r\n\n\x00\n\n", "\n\xfe\n\xff\r\n")
	f.Fuzz(func(t *testing.T, old, new string) {
		oldLines, newLines := Lines(old), Lines(new)
		var got []string
		next := 0
		for _, edit := range Compare(oldLines, newLines) {
			got = append(append(got, oldLines[next:edit.OldStart]...), newLines[edit.NewStart:edit.NewEnd]...)
			next = edit.OldEnd
		}
		if text := strings.Join(append(got, oldLines[next:]...), ""); text != new {
			t.Fatalf("got %q, want %q", text, new)
		}
	})
}

func TestUnified(t *testing.T) {
	want := "--- a\n+++ b\n@@ -1,2 +1,2 @@\n x\n-y\n+z\n\\ No newline at end of file\n"
	if got := Unified("a", "b", "x\ny\n", "x\nz"); got != want {
		t.Fatalf("got %q", got)
	}
}
