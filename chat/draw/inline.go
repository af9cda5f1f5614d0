package draw

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Past these limits, marks are shown as they were written.
const (
	longestMarkedLine = 8 << 10
	deepestMarks      = 4
)

const punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"

// inline paints the code spans, emphasis and links in a line.
func (m *Markdown) inline(text string, style Style, depth int) string {
	if len(text) > longestMarkedLine || depth > deepestMarks {
		return style.Paint(text)
	}
	var out, plain strings.Builder
	for i := 0; i < len(text); {
		if text[i] == '\\' && i+1 < len(text) && strings.IndexByte(punctuation, text[i+1]) >= 0 {
			plain.WriteByte(text[i+1])
			i += 2
		} else if painted, length := m.span(text[:i], text[i:], style, depth); length > 0 {
			out.WriteString(style.Paint(plain.String()) + painted)
			plain.Reset()
			i += length
		} else {
			length = max(1, len(leadingRun(text[i:], "`*_~")))
			plain.WriteString(text[i : i+length])
			i += length
		}
	}
	return out.String() + style.Paint(plain.String())
}

// span paints the marked span that text starts with. Its length is 0 if there is none.
func (m *Markdown) span(before, text string, style Style, depth int) (painted string, length int) {
	if text[0] == '[' {
		return m.link(text, style, depth)
	}
	mark := leadingRun(text, "`*_~")
	if mark == "" {
		return "", 0
	}
	rest, look := text[len(mark):], emphasis(mark)
	previous, _ := utf8.DecodeLastRuneInString(before)
	// In 2*3*4 and snake_case the marks are text.
	if mark[0] != '`' && (look == Plain || strings.HasPrefix(rest, " ") || inWord(previous) && mark != "**") {
		return "", 0
	}
	end := closing(rest, mark)
	if end < 0 {
		return "", 0
	}
	inner, length := rest[:end], end+2*len(mark)
	if mark[0] != '`' {
		return m.inline(inner, style+look, depth+1), length
	}
	if len(inner) > 2 && inner[0] == ' ' && inner[len(inner)-1] == ' ' {
		inner = inner[1 : len(inner)-1]
	}
	return (style + m.Theme.Code).Paint(inner), length
}

func emphasis(mark string) Style {
	switch mark {
	case "*", "_":
		return Italic
	case "**":
		return Bold
	case "***":
		return Bold + Italic
	case "~~":
		return Struck
	}
	return Plain // Between double underscores, a coding agent means __init__.
}

// closing finds the mark that ends a span, or returns -1.
func closing(text, mark string) int {
	isCode := mark[0] == '`'
	for i := 0; i < len(text); {
		run := leadingRun(text[i:], mark[:1])
		if run == mark && i > 0 {
			if next, _ := utf8.DecodeRuneInString(text[i+len(run):]); isCode || text[i-1] != ' ' && (mark != "_" || !inWord(next)) {
				return i
			}
		}
		if text[i] == '\\' && !isCode {
			i++
		}
		i += max(1, len(run))
	}
	return -1
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// link shows where a link leads, so that its label cannot mislead.
func (m *Markdown) link(text string, style Style, depth int) (painted string, length int) {
	label, rest, _ := strings.Cut(text[1:], "]")
	if !strings.HasPrefix(rest, "(") {
		return "", 0
	}
	target, _, closed := strings.Cut(rest[1:], ")")
	if !closed || !strings.ContainsAny(target, "./#") || strings.Contains(target, " ") {
		return "", 0
	}
	if painted = m.inline(label, style+Underline, depth+1); label != target {
		painted += Dim.Paint(" (" + target + ")")
	}
	return painted, len(label) + len(target) + len("[]()")
}
