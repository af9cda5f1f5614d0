package workspace

import (
	"strings"

	"hermes-acp/internal/linediff"
	"hermes-acp/internal/textfile"
)

// keepEndings gives text, which has LF endings, those of original. Where they
// are mixed, a kept line keeps its own, and a new one takes that of the line
// that it replaces or follows.
func keepEndings(original, text string) string {
	switch strings.Count(original, "\r\n") {
	case 0:
		return text
	case strings.Count(original, "\n"):
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	old, new := linediff.Lines(original), linediff.Lines(text)
	var result strings.Builder
	kept := 0
	for _, e := range linediff.Compare(linediff.Lines(textfile.LF(original)), new) {
		result.WriteString(strings.Join(old[kept:e.OldStart], ""))
		kept = e.OldEnd
		for i, line := range new[e.NewStart:e.NewEnd] {
			model := max(0, min(e.OldStart+i, e.OldEnd-1))
			if strings.HasSuffix(old[model], "\r\n") {
				line = strings.Replace(line, "\n", "\r\n", 1)
			}
			result.WriteString(line)
		}
	}
	result.WriteString(strings.Join(old[kept:], ""))
	return result.String()
}
