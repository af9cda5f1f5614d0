// Package markdown quotes untrusted text so that it stays text in Markdown.
package markdown

import (
	"strings"
	"unicode"
)

const special = "\\`*_[]<>|~&!#"

// Escape returns text as one line that renders as itself.
func Escape(text string) string {
	var out strings.Builder
	runes := []rune(oneLine(text))
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	for i, r := range runes {
		// An underscore inside a word is never emphasis, and reads better bare.
		if strings.ContainsRune(special, r) && (r != '_' || !inWord(i-1) || !inWord(i+1)) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// Code returns text as an inline code span.
func Code(text string) string {
	text = oneLine(text)
	ticks := fenceFor(text, 1)
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// Fence returns text as a code block that the text cannot close.
func Fence(language, text string) string {
	ticks := fenceFor(text, 3)
	return ticks + language + "\n" + strings.TrimSuffix(text, "\n") + "\n" + ticks
}

func fenceFor(text string, least int) string {
	run := 0
	for i := range len(text) {
		if text[i] != '`' {
			run = 0
			continue
		}
		run++
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}

func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\n' || r == '\r' {
			return ' '
		}
		return r
	}, text)
}
