package draw

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

const columnGap = 2

// endTable draws the lines that were held back: in columns if they fit, else as a list.
func (m *Markdown) endTable() (rows []string) {
	lines := m.table
	if m.table = nil; len(lines) == 0 {
		return nil
	}
	if len(lines) < 2 || strings.Trim(lines[1], "|-: ") != "" {
		return m.spaced(Wrap("", m.Base.Paint(strings.Join(lines, "\n")), m.Width))
	}
	cells := [][]string{m.cells(lines[0], m.Base+Bold)}
	for _, line := range lines[2:] {
		cells = append(cells, m.cells(line, m.Base))
	}
	widths, total := columnWidths(cells)
	if total > m.Width && len(cells) > 1 {
		return m.spaced(m.tableAsList(cells[0], cells[1:]))
	}
	for i, row := range cells {
		var line strings.Builder
		for column, cell := range row {
			line.WriteString(cell + strings.Repeat(" ", widths[column]-ansi.StringWidth(cell)+columnGap))
		}
		if rows = append(rows, Wrap("", strings.TrimRight(line.String(), " "), m.Width)...); i == 0 {
			rows = append(rows, m.Theme.Border.Paint(strings.Repeat("─", min(total, m.Width))))
		}
	}
	return m.spaced(rows)
}

func (m *Markdown) cells(line string, style Style) (cells []string) {
	const escapedBar = "\n" // No line holds one.
	line = strings.ReplaceAll(strings.TrimSpace(line), `\|`, escapedBar)
	for cell := range strings.SplitSeq(strings.TrimSuffix(strings.TrimPrefix(line, "|"), "|"), "|") {
		cells = append(cells, m.inline(strings.ReplaceAll(strings.TrimSpace(cell), escapedBar, "|"), style, 0))
	}
	return cells
}

func columnWidths(cells [][]string) (widths []int, total int) {
	for _, row := range cells {
		for column, cell := range row {
			if column == len(widths) {
				widths = append(widths, 0)
			}
			widths[column] = max(widths[column], ansi.StringWidth(cell))
		}
	}
	for _, width := range widths {
		total += width + columnGap
	}
	return widths, total - columnGap
}

func (m *Markdown) tableAsList(header []string, body [][]string) (rows []string) {
	for _, row := range body {
		lead := m.Theme.Accent.Paint("• ")
		for column, cell := range row {
			if column < len(header) && header[column] != "" {
				cell = header[column] + ": " + cell
			}
			rows, lead = append(rows, Wrap(lead, cell, m.Width)...), "  "
		}
	}
	return rows
}
