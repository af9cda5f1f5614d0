// Package draw turns Markdown, diffs and tool calls into rows for a terminal.
// Text gets into a row only through [Style.Paint], which disarms it.
package draw

import (
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"hermes-acp/chat/skin"
	"hermes-acp/internal/termtext"
)

// Style is the escape sequences that switch a look on. Styles add up with +.
type Style string

// The styles that need no colour.
const (
	Plain     Style = ""
	Bold      Style = "\x1b[1m"
	Dim       Style = "\x1b[2m"
	Italic    Style = "\x1b[3m"
	Underline Style = "\x1b[4m"
	Struck    Style = "\x1b[9m"
)

const reset = "\x1b[m"

// Paint returns text in this style, with its control characters made visible.
func (s Style) Paint(text string) string {
	text = strings.ReplaceAll(termtext.Safe(text), "\t", "    ")
	if s == Plain || text == "" {
		return text
	}
	return string(s) + text + reset
}

// Line is [Style.Paint] for text that has to stay on one row.
func (s Style) Line(text string) string { return s.Paint(strings.ReplaceAll(text, "\n", " ")) }

// Theme is a skin in the colours that a terminal has.
type Theme struct {
	*skin.Skin
	Border, Title, Code, Accent, OK, Error, Warn Style
}

// NewTheme fits a skin to a terminal.
func NewTheme(s *skin.Skin, profile colorprofile.Profile) *Theme {
	style := func(hex skin.Color) Style {
		if profile <= colorprofile.ASCII {
			return Plain
		}
		return Style(ansi.Style{}.ForegroundColor(profile.Convert(ansi.XParseColor(string(hex)))).String())
	}
	c := s.Colors
	return &Theme{s, style(c.Border), style(c.Title), style(c.Code), style(c.Accent), style(c.OK), style(c.Error), style(c.Warn)}
}

// Fit cuts a painted row to a width.
func Fit(row string, width int) string { return ansi.Truncate(row, width, "…") }

// Wrap breaks painted text between words. Rows after the first hang under its lead.
func Wrap(lead, text string, width int) []string {
	return wrap(lead, blank(lead), text, width)
}

func wrap(lead, hang, text string, width int) []string {
	room := roomAfter(lead, width)
	return rows(lead, hang, ansi.Hardwrap(ansi.Wrap(text, room, ""), room, true))
}

// fold breaks painted text at the edge, so that every space is kept.
func fold(lead, hang, text string, width int) []string {
	return rows(lead, hang, ansi.Hardwrap(text, roomAfter(lead, width), true))
}

func roomAfter(lead string, width int) int { return max(width-ansi.StringWidth(lead), 2) }

func blank(text string) string { return strings.Repeat(" ", ansi.StringWidth(text)) }

// rows splits text so that each row opens and closes its own style, since they are printed apart.
func rows(lead, hang, text string) (all []string) {
	open := ""
	for row := range strings.SplitSeq(text, "\n") {
		row = open + row
		if open = openStyle(row); open != "" {
			row += reset
		}
		all, lead = append(all, lead+row), hang
	}
	return all
}

func openStyle(row string) (open string) {
	if end := strings.LastIndex(row, reset); end >= 0 {
		row = row[end+len(reset):]
	}
	for _, sequence := range strings.Split(row, "\x1b")[1:] {
		open += "\x1b" + sequence[:strings.IndexByte(sequence, 'm')+1]
	}
	return open
}
