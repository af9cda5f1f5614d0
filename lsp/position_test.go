package lsp

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"
	"pgregory.net/rapid"
)

// pieces are the units of a text that no position may split.
func pieces() *rapid.Generator[[]string] {
	return rapid.SliceOf(rapid.SampledFrom([]string{"a", " ", "é", "è", "日", "🙂", "🙃", "\u200d", "\n", "\r\n"}))
}

func encodings() *rapid.Generator[encoding] {
	return rapid.SampledFrom([]encoding{inUTF8, inUTF16, inUTF32})
}

// endOf is the position after a text, worked out from the specification's words.
func endOf(before []string, e encoding) protocol.Position {
	lines := strings.Split(strings.Join(before, ""), "\n")
	last := lines[len(lines)-1]
	units := map[encoding]int{inUTF8: len(last), inUTF16: len(utf16.Encode([]rune(last))), inUTF32: utf8.RuneCountInString(last)}
	return protocol.Position{Line: uint32(len(lines) - 1), Character: uint32(units[e])}
}

func TestRangesSelectAndReplaceExactlyTheirCharacters(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e := encodings().Draw(t, "encoding")
		head, middle, tail := pieces().Draw(t, "head"), pieces().Draw(t, "middle"), pieces().Draw(t, "tail")
		with := pieces().Draw(t, "with")
		lines := splitText(strings.Join(slices.Concat(head, middle, tail), ""))
		r := protocol.Range{Start: endOf(head, e), End: endOf(slices.Concat(head, middle), e)}
		if got := lines.slice(r, e); got != strings.Join(middle, "") {
			t.Fatalf("%v selects %q", r, got)
		}
		if got := lines.replace(r, strings.Join(with, ""), e); !slices.Equal(got, splitText(strings.Join(slices.Concat(head, with, tail), ""))) {
			t.Fatalf("replacing %v gives %q", r, got)
		}
	})
}

func TestEditsLeadFromOneTextToTheOther(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e := encodings().Draw(t, "encoding")
		from, to := splitText(strings.Join(pieces().Draw(t, "from"), "")), splitText(strings.Join(pieces().Draw(t, "to"), ""))
		for _, edit := range slices.Backward(from.editsTo(to, e)) {
			if isAmbiguous(edit.NewText) {
				t.Fatalf("%q splits a character or a line break", edit.NewText)
			}
			from = from.replace(edit.Range, edit.NewText, e)
		}
		if !slices.Equal(from, to) {
			t.Fatalf("the edits give %q", from)
		}
	})
}

func TestOddColumnsMoveToACharacterBoundary(t *testing.T) {
	for column, want := range map[uint32]int{0: 0, 1: 1, 2: 1, 3: 5, 4: 5, 1 << 31: 5} {
		if got := inUTF16.offset("a🙂\r\n", column); got != want {
			t.Errorf("column %d is byte %d, want %d", column, got, want)
		}
	}
}
