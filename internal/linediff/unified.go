package linediff

import (
	"fmt"
	"strings"
)

const contextLines = 3

// Unified returns the difference in the format of `diff -u`, or "" if there is none.
func Unified(oldName, newName, old, new string) string {
	oldLines, newLines := Lines(old), Lines(new)
	edits := Compare(oldLines, newLines)
	if len(edits) == 0 {
		return ""
	}
	var out strings.Builder
	fmt.Fprintf(&out, "--- %s\n+++ %s\n", oldName, newName)
	for len(edits) > 0 {
		size := 1
		for size < len(edits) && edits[size].OldStart-edits[size-1].OldEnd <= 2*contextLines {
			size++
		}
		writeHunk(&out, oldLines, newLines, edits[:size])
		edits = edits[size:]
	}
	return out.String()
}

func writeHunk(out *strings.Builder, old, new []string, edits []Edit) {
	first, last := edits[0], edits[len(edits)-1]
	above, below := min(contextLines, first.OldStart), min(contextLines, len(old)-last.OldEnd)
	fmt.Fprintf(out, "@@ -%s +%s @@\n",
		span(first.OldStart-above, last.OldEnd+below), span(first.NewStart-above, last.NewEnd+below))
	next := first.OldStart - above
	for _, edit := range edits {
		writeLines(out, ' ', old[next:edit.OldStart])
		writeLines(out, '-', old[edit.OldStart:edit.OldEnd])
		writeLines(out, '+', new[edit.NewStart:edit.NewEnd])
		next = edit.OldEnd
	}
	writeLines(out, ' ', old[next:next+below])
}

// span names a range of lines. An empty one is named by the line before it.
func span(start, end int) string {
	switch end - start {
	case 0:
		return fmt.Sprintf("%d,0", start)
	case 1:
		return fmt.Sprint(end)
	}
	return fmt.Sprintf("%d,%d", start+1, end-start)
}

func writeLines(out *strings.Builder, sign byte, lines []string) {
	for _, line := range lines {
		out.WriteByte(sign)
		out.WriteString(line)
		if !strings.HasSuffix(line, "\n") {
			out.WriteString("\n\\ No newline at end of file\n")
		}
	}
}
