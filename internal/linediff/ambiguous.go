package linediff

import (
	"slices"
	"sort"
)

// reachTwins widens each insertion or deletion that could as well stand beside
// an edit of the other side which has the same lines. Where lines repeat, two
// diffs may place one change differently, and a merge would then make it twice.
func (s *side) reachTwins(base []string, other *side) {
	for i := range s.edits {
		edit := &s.edits[i]
		lines, start, end := s.lines, edit.NewStart, edit.NewEnd
		linesOf := func(twin Edit) []string { return other.lines[twin.NewStart:twin.NewEnd] }
		if start == end {
			lines, start, end = base, edit.OldStart, edit.OldEnd
			linesOf = func(twin Edit) []string { return base[twin.OldStart:twin.OldEnd] }
		} else if edit.OldStart != edit.OldEnd {
			continue
		}
		roomAbove, roomBelow := s.room(i, len(base))
		up, down := 0, 0
		for up < roomAbove && lines[start-up-1] == lines[end-up-1] {
			up++
		}
		for down < roomBelow && lines[start+down] == lines[end+down] {
			down++
		}
		near := sort.Search(len(other.edits), func(j int) bool { return other.edits[j].OldEnd >= edit.OldStart-up })
		for _, twin := range other.edits[near:] {
			if up+down == 0 || twin.OldStart > edit.OldEnd+down {
				break
			}
			if includes(linesOf(twin), lines[start:end]) {
				*edit = Edit{edit.OldStart - up, edit.OldEnd + down, edit.NewStart - up, edit.NewEnd + down}
				break
			}
		}
	}
}

// room returns the number of unchanged lines on each side of an edit.
func (s *side) room(i, baseLines int) (above, below int) {
	above, below = s.edits[i].OldStart, baseLines-s.edits[i].OldEnd
	if i > 0 {
		above -= s.edits[i-1].OldEnd
	}
	if i+1 < len(s.edits) {
		below = s.edits[i+1].OldStart - s.edits[i].OldEnd
	}
	return above, below
}

func includes(all, some []string) bool {
	sorted := slices.Sorted(slices.Values(all))
	return !slices.ContainsFunc(some, func(line string) bool {
		_, found := slices.BinarySearch(sorted, line)
		return !found
	})
}
