// Package termtext keeps untrusted text from driving a terminal.
package termtext

import (
	"strings"
	"unicode"
)

// Safe replaces control characters, and those that reorder text, with visible
// ones. Line feeds and tabs stay.
func Safe(text string) string {
	const controlPictures = 0x2400
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r < ' ':
			return controlPictures + r
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}
