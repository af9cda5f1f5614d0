package draw

import "strings"

// Markdown draws a stream line by line, since a row in the scrollback cannot
// be changed. Only a table is held back, until its widths are known.
type Markdown struct {
	Theme *Theme
	Width int
	// Base is the style of ordinary text.
	Base Style

	partial []byte
	// fence opened the code block that the stream is in, at fenceIndent.
	fence       string
	fenceIndent int
	isDiff      bool
	table       []string
	// begun is true after the first row, and gap while a blank one is owed.
	begun, gap bool
}

// Write takes the next piece, and returns the rows that are now final.
func (m *Markdown) Write(piece string) (rows []string) {
	for {
		line, rest, complete := strings.Cut(piece, "\n")
		if m.partial = append(m.partial, line...); !complete {
			return rows
		}
		rows = append(rows, m.line(strings.TrimSuffix(string(m.partial), "\r"))...)
		m.partial, piece = m.partial[:0], rest
	}
}

// End returns the last rows, and makes ready for another text.
func (m *Markdown) End() (rows []string) {
	if len(m.partial) > 0 {
		rows = m.line(string(m.partial))
	}
	rows = append(rows, m.endTable()...)
	*m = Markdown{Theme: m.Theme, Width: m.Width, Base: m.Base}
	return rows
}

// Preview returns the end of what is not yet final, as it would look now.
func (m *Markdown) Preview() []string {
	const lastRows = 20
	ahead := *m
	ahead.partial = m.partial[max(0, len(m.partial)-longestMarkedLine):]
	ahead.table = append([]string(nil), m.table[:min(len(m.table), lastRows)]...)
	return ahead.End()
}

func (m *Markdown) line(line string) []string {
	text := strings.TrimLeft(line, " \t")
	indent := len(line) - len(text)
	if m.fence != "" {
		if strings.HasPrefix(text, m.fence) && strings.Trim(text, m.fence[:1]+" ") == "" && indent < m.fenceIndent+4 {
			m.fence = ""
			return nil
		}
		return m.code(line[min(indent, m.fenceIndent):])
	}
	if strings.HasPrefix(text, "|") {
		m.table = append(m.table, text)
		return nil
	}
	rows := m.endTable()
	switch fence := leadingRun(text, "`~"); {
	case text == "":
		m.gap = m.begun
	case len(fence) >= 3 && !strings.Contains(text[len(fence):], "`"):
		m.fence, m.fenceIndent, m.isDiff = fence, indent, text[len(fence):] == "diff"
	default:
		rows = append(rows, m.spaced(m.block(strings.Repeat(" ", min(indent, m.Width/3)), text))...)
	}
	return rows
}

// InCode reports whether the stream is in a code block.
func (m *Markdown) InCode() bool { return m.fence != "" }

func (m *Markdown) code(line string) []string {
	style := m.Theme.Code
	if m.isDiff {
		style = m.Theme.diffStyle(line)
	}
	return m.spaced(fold("  ", "  ", (m.Base + style).Paint(line), m.Width))
}

func (m *Markdown) spaced(rows []string) []string {
	if m.gap {
		rows = append([]string{""}, rows...)
	}
	m.begun, m.gap = true, false
	return rows
}

// block draws a line that is a rule, heading, quotation, list item or prose.
func (m *Markdown) block(indent, text string) []string {
	if bare := strings.ReplaceAll(text, " ", ""); len(bare) >= 3 && leadingRun(bare, "-*_") == bare {
		return []string{m.Theme.Border.Paint(strings.Repeat("─", m.Width))}
	}
	style, lead := m.Base, indent
	marker, rest, _ := strings.Cut(text, " ")
	switch {
	case rest != "" && len(marker) <= 6 && leadingRun(marker, "#") == marker:
		style, text = style+Bold+m.Theme.Title, rest
	case marker == ">":
		lead += m.Theme.Border.Paint("▎ ")
		return wrap(lead, lead, m.inline(rest, style+Italic, 0), m.Width)
	case marker == "-" || marker == "*" || marker == "+":
		lead, text = lead+m.Theme.Accent.Paint("• "), rest
	case isOrdinal(marker):
		lead, text = lead+m.Theme.Accent.Paint(marker+" "), rest
	}
	return Wrap(lead, m.inline(strings.TrimRight(text, " "), style, 0), m.Width)
}

func isOrdinal(word string) bool {
	end := strings.TrimLeft(word, "0123456789")
	return end != word && len(word) < 6 && (end == "." || end == ")")
}

// leadingRun returns the repeats of text's first character, if that is one of marks.
func leadingRun(text, marks string) string {
	if text == "" || strings.IndexByte(marks, text[0]) < 0 {
		return ""
	}
	return text[:len(text)-len(strings.TrimLeft(text, text[:1]))]
}
