package edit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ApplyHunks applies all hunks to text, or none.
func ApplyHunks(text string, hunks []Hunk) (string, error) {
	unended := text != "" && !strings.HasSuffix(text, "\n")
	if unended {
		text += "\n"
	}
	file := indexLines(text)
	var spans []span
	from := 0
	for i, hunk := range hunks {
		start, err := file.locate(hunk, from)
		var change span
		if err == nil {
			change, err = file.rewrite(start, hunk.Old, hunk.New)
		}
		if err != nil {
			return "", fmt.Errorf("Hunk %d%s does not apply. %w", i+1, hunk.label(), err)
		}
		spans, from = append(spans, narrow(change, text)), start+len(hunk.Old)
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	for i := 1; i < len(spans); i++ {
		if spans[i].start < spans[i-1].end {
			return "", errors.New("Two hunks change the same lines. Join them into one.")
		}
	}
	result := splice(text, spans)
	if unended {
		result = strings.TrimSuffix(result, "\n")
	}
	return result, nil
}

func (h Hunk) label() string {
	for _, line := range slices.Concat(h.Old, h.Hints) {
		if line = strings.TrimSpace(line); line != "" {
			return fmt.Sprintf(" (%.80q)", line)
		}
	}
	return ""
}

// narrow drops a change's context lines, which neighbouring hunks may share.
func narrow(change span, text string) span {
	old, new := splitLines(text[change.start:change.end]), splitLines(change.text)
	for len(old) > 0 && len(new) > 0 && old[0] == new[0] {
		change.start += len(old[0]) + 1
		old, new = old[1:], new[1:]
	}
	for len(old) > 0 && len(new) > 0 && old[len(old)-1] == new[len(new)-1] {
		change.end -= len(old[len(old)-1]) + 1
		old, new = old[:len(old)-1], new[:len(new)-1]
	}
	change.text = joinLines(new)
	return change
}

// locate returns the line at which hunk starts. The hunk before it ended at from.
func (f *lineIndex) locate(hunk Hunk, from int) (int, error) {
	if len(hunk.Old) == 0 {
		return f.insertionPoint(hunk, from)
	}
	starts := f.find(hunk.Old)
	if hunk.AtEnd {
		starts = slices.DeleteFunc(starts, func(start int) bool { return start+len(hunk.Old) != len(f.lines) })
	}
	switch len(starts) {
	case 0:
		return 0, f.mismatch(hunk.Old)
	case 1:
		return starts[0], nil
	}
	anchor, hinted := f.follow(hunk.Hints, from)
	next, _ := slices.BinarySearch(starts, anchor)
	if next < len(starts) && (hinted || next == len(starts)-1) {
		return starts[next], nil
	}
	return 0, fmt.Errorf(`Its lines occur in %s. Add context lines, or name the enclosing function after "@@".`, places(starts))
}

// insertionPoint places a hunk that quotes no line: after its hint, or at the end.
func (f *lineIndex) insertionPoint(hunk Hunk, from int) (int, error) {
	if len(hunk.Hints) == 0 || hunk.AtEnd || len(f.lines) == 0 {
		return len(f.lines), nil
	}
	if anchor, hinted := f.follow(hunk.Hints, from); hinted {
		return anchor + 1, nil
	}
	return 0, errors.New(`The line after "@@" is not in the file. Add context lines to show where the new ones go.`)
}

// follow finds each hint in turn, as a whole line or else as part of one, and
// returns the line of the last.
func (f *lineIndex) follow(hints []string, from int) (line int, found bool) {
	line = from
	for _, hint := range looseKeys(hints) {
		whole := f.positions[hint]
		if next, _ := slices.BinarySearch(whole, line); next < len(whole) {
			line = whole[next]
			continue
		}
		ahead := slices.IndexFunc(f.keys[line:], func(key string) bool { return strings.Contains(key, hint) })
		if ahead < 0 {
			return from, false
		}
		line += ahead
	}
	return line, len(hints) > 0
}
