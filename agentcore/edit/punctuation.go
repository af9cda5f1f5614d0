package edit

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"hermes-acp/internal/linediff"
)

// lookAlike returns what a model types in place of char, or "" if it is char.
func lookAlike(char rune, longDash string) string {
	switch char {
	case '“', '”':
		return `"`
	case '‘', '’':
		return "'"
	case '—':
		return longDash
	case '–':
		return "-"
	case '…':
		return "..."
	case '\u00a0':
		return " "
	}
	return ""
}

// fold replaces typographic punctuation with ASCII.
func fold(text, longDash string) string {
	var spans []span
	for i, char := range text {
		if plain := lookAlike(char, longDash); plain != "" {
			spans = append(spans, span{i, i + utf8.RuneLen(char), plain})
		}
	}
	if spans == nil {
		return text
	}
	return splice(text, spans)
}

// unfolder maps rising offsets in a folded text to offsets in the original.
type unfolder struct {
	text, longDash string
	offset, folded int
	// split is set once an offset has fallen inside one character's look-alike.
	split bool
}

func (u *unfolder) at(folded int) int {
	for u.folded < folded {
		char, size := utf8.DecodeRuneInString(u.text[u.offset:])
		u.offset += size
		if plain := lookAlike(char, u.longDash); plain != "" {
			size = len(plain)
		}
		u.folded += size
	}
	u.split = u.split || u.folded != folded
	return u.offset
}

// findByPunctuation matches old once with punctuation folded, and changes only
// the words in which new differs from it.
func findByPunctuation(text, old, new string) (span, bool) {
	for _, longDash := range []string{"--", "-"} {
		folded, wanted := fold(text, longDash), fold(old, longDash)
		start := strings.Index(folded, wanted)
		if start < 0 || strings.Contains(folded[start+1:], wanted) {
			continue
		}
		oldWords, newWords := words(old), words(new)
		offsets := []int{start}
		for i, word := range oldWords {
			offsets = append(offsets, offsets[i]+len(fold(word, longDash)))
		}
		original := unfolder{text: text, longDash: longDash}
		var spans []span
		for _, e := range linediff.Compare(oldWords, newWords) {
			spans = append(spans, span{original.at(offsets[e.OldStart]), original.at(offsets[e.OldEnd]), strings.Join(newWords[e.NewStart:e.NewEnd], "")})
		}
		if !original.split {
			return span{0, len(text), splice(text, spans)}, true
		}
	}
	return span{}, false
}

// words cuts text into runs of letters and digits, and single other characters.
func words(text string) []string {
	var words []string
	start, inWord := 0, false
	for i, char := range text {
		isWord := unicode.IsLetter(char) || unicode.IsDigit(char)
		if i > 0 && (!isWord || !inWord) {
			words, start = append(words, text[start:i]), i
		}
		inWord = isWord
	}
	return append(words, text[start:])
}
