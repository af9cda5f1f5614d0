package search

import (
	"bytes"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// commonBytes lists bytes of source code, roughly from most to least frequent.
const commonBytes = " e_t\tirnsa0ocdlE,ufpSTRACm)(ID;xNP*LOM-hg1F=vb/.2U>#BGk3Hwy\"4V8X{}6K5:W&Y97[]<qz'+Q|\\!@Zj%J"

// needle is a literal that is found by scanning for its rarest byte, which
// bytes.IndexByte does many bytes at a time.
type needle struct {
	text     []byte
	foldCase bool
	// rare is the byte to scan for, and offset its place in text.
	rare   byte
	offset int
}

func newNeedle(text string, foldCase bool) needle {
	n := needle{text: []byte(text), foldCase: foldCase}
	for i, b := range n.text {
		if rarity(b) > rarity(n.text[n.offset]) {
			n.offset = i
		}
	}
	n.rare = n.text[n.offset]
	return n
}

func rarity(b byte) int {
	if rank := strings.IndexByte(commonBytes, b); rank >= 0 {
		return rank
	}
	return len(commonBytes)
}

// index returns where the needle first occurs at or after from, or len(text).
func (n *needle) index(text []byte, from int) int {
	for last := len(text) - len(n.text); from <= last; from++ {
		skip := bytes.IndexByte(text[from+n.offset:last+n.offset+1], n.rare)
		if skip < 0 {
			break
		}
		from += skip
		found := text[from : from+len(n.text)]
		if found[0]|0x20 == n.text[0]|0x20 && (bytes.Equal(found, n.text) || n.foldCase && bytes.EqualFold(found, n.text)) {
			return from
		}
	}
	return len(text)
}

// requiredNeedles returns needles of which every match holds at least one.
func requiredNeedles(re *syntax.Regexp) []needle {
	const maxNeedles = 64
	var needles []needle
	switch re.Op {
	case syntax.OpLiteral:
		return literalNeedles(string(re.Rune), re.Flags&syntax.FoldCase != 0)
	case syntax.OpCapture, syntax.OpPlus, syntax.OpRepeat:
		if re.Op != syntax.OpRepeat || re.Min > 0 {
			return requiredNeedles(re.Sub[0])
		}
	case syntax.OpConcat:
		for _, part := range re.Sub {
			if other := requiredNeedles(part); selectivity(other) > selectivity(needles) {
				needles = other
			}
		}
	case syntax.OpAlternate:
		for _, choice := range re.Sub {
			more := requiredNeedles(choice)
			if needles = append(needles, more...); len(more) == 0 || len(needles) > maxNeedles {
				return nil
			}
		}
	}
	return needles
}

func literalNeedles(literal string, foldCase bool) []needle {
	// U+FFFD also matches invalid bytes, and only ASCII keeps its length in any case.
	runs := strings.FieldsFunc(literal, func(r rune) bool {
		return r == utf8.RuneError || foldCase && r >= utf8.RuneSelf && unicode.SimpleFold(r) != r
	})
	if len(runs) == 0 {
		return nil
	}
	longest := slices.MaxFunc(runs, func(a, b string) int { return len(a) - len(b) })
	if !foldCase {
		return []needle{newNeedle(longest, false)}
	}
	longest = strings.ToLower(longest)
	needles := []needle{newNeedle(longest, true)}
	if upper := needles[0]; 'a' <= upper.rare && upper.rare <= 'z' {
		upper.rare -= 'a' - 'A'
		needles = append(needles, upper)
	}
	// The Kelvin sign and the long s are cases of two ASCII letters.
	for letter, twin := range map[string]string{"k": "\u212a", "s": "\u017f"} {
		if strings.Contains(longest, letter) {
			needles = append(needles, newNeedle(twin, false))
		}
	}
	return needles
}

// selectivity scores needles by the one that is likely to occur most.
func selectivity(needles []needle) (lowest int) {
	for _, n := range needles {
		score := 0
		for _, b := range n.text {
			score += 10 + rarity(b)
		}
		if lowest == 0 || score < lowest {
			lowest = score
		}
	}
	return lowest
}

// finder scans one text for several needles, passing over it once for each.
type finder struct {
	needles []needle
	text    []byte
	found   []int
}

func newFinder(needles []needle, text []byte) finder {
	return finder{needles, text, slices.Repeat([]int{-1}, len(needles))}
}

// next returns the first place at or after from that could be in a match.
func (f finder) next(from int) int {
	if len(f.needles) == 0 {
		return from
	}
	for i := range f.needles {
		if f.found[i] < from {
			f.found[i] = f.needles[i].index(f.text, from)
		}
	}
	return slices.Min(f.found)
}
