// Package markdown quotes untrusted text so that it stays text in Markdown.
package markdown

import "strings"

const special = "\\`*_[]<>|~&!#"

// Escape returns text as one line that renders as itself.
func Escape(text string) string {
	var out strings.Builder
	for _, r := range oneLine(text) {
		if strings.ContainsRune(special, r) {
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
