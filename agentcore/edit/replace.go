// Package edit applies a model's edits to text with LF line endings. It touches
// no file.
//
// A model often misquotes white space and punctuation, so those are forgiven.
// Nothing else is: text that is merely similar is never edited. After a loose
// match, whatever the edit leaves unchanged is taken from the file, not from
// the model's quotation of it.
package edit

import (
	"errors"
	"fmt"
	"strings"
)

// maxResult refuses a replacement that would exhaust memory before it is built.
const maxResult = 64 << 20

// span is a range of a text, in bytes, and what takes its place.
type span struct {
	start, end int
	text       string
}

// Replace replaces the one occurrence of old in text, or all of them.
func Replace(text, old, new string, all bool) (string, error) {
	switch old {
	case "":
		return "", errors.New("old_string is empty. Quote the text to replace, or use write_file for a whole file.")
	case new:
		return "", errors.New("old_string and new_string are the same, so there is nothing to change.")
	}
	if first := strings.Index(text, old); first >= 0 {
		if !all && strings.Contains(text[first+1:], old) {
			return "", ambiguous(lineNumbers(text, occurrences(text, old)))
		}
		if len(text)+strings.Count(text, old)*(len(new)-len(old)) > maxResult {
			return "", fmt.Errorf("The result would be larger than %d MB. Replace less.", maxResult>>20)
		}
		return strings.ReplaceAll(text, old, new), nil
	}
	change, err := findLoosely(text, old, new)
	if err != nil {
		return "", err
	}
	return splice(text, []span{change}), nil
}

// findLoosely accepts a single match only, even for replace_all: each would
// need its own look.
func findLoosely(text, old, new string) (span, error) {
	if change, found := findByPunctuation(text, old, new); found {
		return change, nil
	}
	file, oldLines := indexLines(text), splitLines(old)
	starts := file.find(oldLines)
	switch {
	case len(starts) == 0 || strings.TrimSpace(old) == "":
		return span{}, file.mismatch(oldLines)
	case len(starts) > 1:
		return span{}, fmt.Errorf("old_string is not in the file exactly, and resembles %s. Read the file and quote it exactly.", places(starts))
	}
	if !strings.HasSuffix(old, "\n") && new != "" {
		new += "\n" // the match takes in its last line's ending, which old left out
	}
	change, err := file.rewrite(starts[0], oldLines, splitLines(new))
	if strings.HasSuffix(old, "\n") && !strings.HasSuffix(new, "\n") {
		change.text = strings.TrimSuffix(change.text, "\n")
	}
	return change, err
}

// occurrences returns the offsets of part in text, which holds it at least
// twice. Overlapping ones count only if there are no others.
func occurrences(text, part string) []int {
	var offsets []int
	for from := 0; ; {
		next := strings.Index(text[from:], part)
		if next < 0 {
			break
		}
		offsets = append(offsets, from+next)
		from += next + len(part)
	}
	if len(offsets) == 1 {
		from := offsets[0] + 1
		offsets = append(offsets, from+strings.Index(text[from:], part))
	}
	return offsets
}

// lineNumbers turns rising offsets into lines counted from 0.
func lineNumbers(text string, offsets []int) []int {
	lines := make([]int, len(offsets))
	line, from := 0, 0
	for i, offset := range offsets {
		line += strings.Count(text[from:offset], "\n")
		lines[i], from = line, offset
	}
	return lines
}

// splice applies spans that are in order and do not overlap.
func splice(text string, spans []span) string {
	var result strings.Builder
	result.Grow(len(text))
	from := 0
	for _, change := range spans {
		result.WriteString(text[from:change.start])
		result.WriteString(change.text)
		from = change.end
	}
	result.WriteString(text[from:])
	return result.String()
}
