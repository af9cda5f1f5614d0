package edit

import (
	"fmt"
	"slices"
	"strings"

	"hermes-acp/internal/linediff"
)

// lineIndex finds blocks of whole lines in a text, loosely.
type lineIndex struct {
	size        int
	lines, keys []string
	// offsets has the start of each line, and of the one after the last.
	offsets   []int
	positions map[string][]int
}

func indexLines(text string) *lineIndex {
	f := &lineIndex{size: len(text), lines: splitLines(text), offsets: []int{0}, positions: map[string][]int{}}
	f.keys = looseKeys(f.lines)
	for i, key := range f.keys {
		f.positions[key] = append(f.positions[key], i)
		f.offsets = append(f.offsets, f.offsets[i]+len(f.lines[i])+1)
	}
	return f
}

// splitLines returns the lines of text without their endings.
func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

func joinLines(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return strings.Join(lines, "\n") + "\n"
}

func looseKey(line string) string {
	return fold(strings.TrimSpace(line), "--")
}

func looseKeys(lines []string) []string {
	keys := make([]string, len(lines))
	for i, line := range lines {
		keys[i] = looseKey(line)
	}
	return keys
}

// find returns the lines at which block starts: the exact matches if there are
// any, and the loose ones otherwise.
func (f *lineIndex) find(block []string) []int {
	keys := looseKeys(block)
	rarest := 0
	for i, key := range keys {
		if len(f.positions[key]) < len(f.positions[keys[rarest]]) {
			rarest = i
		}
	}
	if len(f.positions[keys[rarest]])*len(keys) > len(f.keys) {
		// So repetitive a file that checking each candidate costs more than a scan.
		return orElse(scan(f.lines, block), func() []int { return scan(f.keys, keys) })
	}
	among := func(lines, block []string) (starts []int) {
		for _, position := range f.positions[keys[rarest]] {
			start := position - rarest
			if start >= 0 && start+len(block) <= len(lines) && slices.Equal(lines[start:start+len(block)], block) {
				starts = append(starts, start)
			}
		}
		return starts
	}
	return orElse(among(f.lines, block), func() []int { return among(f.keys, keys) })
}

func orElse(exact []int, loose func() []int) []int {
	if len(exact) > 0 {
		return exact
	}
	return loose()
}

// scan finds every start of block in lines, by Knuth, Morris and Pratt.
func scan(lines, block []string) (starts []int) {
	border := make([]int, len(block)+1)
	extend := func(matched int, line string) int {
		for matched > 0 && (matched == len(block) || block[matched] != line) {
			matched = border[matched]
		}
		if block[matched] == line {
			matched++
		}
		return matched
	}
	for i := 1; i < len(block); i++ {
		border[i+1] = extend(border[i], block[i])
	}
	matched := 0
	for i, line := range lines {
		if matched = extend(matched, line); matched == len(block) {
			starts = append(starts, i+1-len(block))
		}
	}
	return starts
}

// rewrite turns the block that matched old at start into new.
func (f *lineIndex) rewrite(start int, old, new []string) (span, error) {
	found := f.lines[start : start+len(old)]
	inexact := fmt.Errorf("The text at line %d differs from yours in its indentation or punctuation. Read those lines and quote them exactly.", start+1)
	shift, even := indentShift(found, old)
	if !even {
		return span{}, inexact
	}
	var result []string
	kept := 0
	for _, e := range linediff.Compare(old, new) {
		for i := e.OldStart; i < e.OldEnd; i++ {
			if strings.TrimSpace(found[i]) != strings.TrimSpace(old[i]) {
				return span{}, inexact
			}
		}
		result, kept = append(result, found[kept:e.OldStart]...), e.OldEnd
		for _, line := range new[e.NewStart:e.NewEnd] {
			shifted, ok := shift.apply(line)
			if !ok {
				return span{}, inexact
			}
			result = append(result, shifted)
		}
	}
	change := span{f.offsets[start], f.offsets[start+len(old)], joinLines(append(result, found[kept:]...))}
	if change.end > f.size { // the last line has no ending, and gets none
		change.end, change.text = f.size, strings.TrimSuffix(change.text, "\n")
	}
	return change, nil
}

// shift turns the model's indentation into the file's.
type shift struct{ remove, add string }

// indentShift returns the one shift that fits every line, if there is one.
// Where lines are off by different amounts, the right indentation of new lines
// cannot be known, and in some languages it is their meaning.
func indentShift(found, old []string) (s shift, even bool) {
	known := false
	for i := range old {
		if strings.TrimSpace(old[i]) == "" {
			continue
		}
		var this shift
		have, quoted := indent(found[i]), indent(old[i])
		if add, ok := strings.CutSuffix(have, quoted); ok {
			this.add = add
		} else if this.remove, ok = strings.CutSuffix(quoted, have); !ok {
			return s, false
		}
		if known && this != s {
			return s, false
		}
		s, known = this, true
	}
	return s, true
}

func (s shift) apply(line string) (string, bool) {
	if strings.TrimSpace(line) == "" {
		return line, true
	}
	rest, ok := strings.CutPrefix(line, s.remove)
	mixed := strings.HasSuffix(s.add, "\t") && strings.HasPrefix(rest, "  ")
	return s.add + rest, ok && !mixed
}

func indent(line string) string {
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}
