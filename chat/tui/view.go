package tui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"hermes-acp/agentcore"
	"hermes-acp/agentcore/event"
	"hermes-acp/chat/draw"
)

const (
	liveOutputRows = 5
	shownQueued    = 3
)

// View implements [tea.Model].
func (m *model) View() tea.View {
	if m.viewHeight = 1; m.leaving || m.session == nil {
		return tea.NewView("")
	}
	input, x, y := m.inputRows()
	rule := m.theme.Border.Paint(strings.Repeat("─", m.columns()))
	below := slices.Concat(input, []string{rule}, m.footer())
	above := append(m.activity(), rule)
	// A row stays free for printing above the view.
	above = above[max(0, len(above)-max(1, m.height-len(below)-2)):]
	rows := slices.Concat(above, below)
	for i, row := range rows {
		rows[i] = draw.Fit(row, m.columns())
	}
	m.viewHeight = len(rows)
	view := tea.NewView(strings.Join(rows, "\n"))
	view.Cursor = tea.NewCursor(x, len(above)+y)
	return view
}

func (m *model) promptLead() string {
	return draw.Fit((draw.Bold+m.theme.Accent).Line(strings.TrimSpace(m.theme.Branding.PromptSymbol)), 6) + " "
}

func (m *model) inputRows() (rows []string, x, y int) {
	input, lead := &m.draft, m.promptLead()
	if a := m.currentAsk(); a != nil && a.state == writing {
		input, lead = &a.reply, (draw.Bold + m.theme.Warn).Paint("? ")
	} else if a != nil && a.state == choosing {
		prompt := (draw.Bold + m.theme.Warn).Paint("? ") + "Press a key: "
		return []string{prompt}, ansi.StringWidth(prompt), 0
	}
	indent := ansi.StringWidth(lead)
	rows, x, y = input.layout(m.columns()-indent, max(1, m.height/3))
	for i := range rows {
		rows[i], lead = lead+rows[i], strings.Repeat(" ", indent)
	}
	return rows, x + indent, y
}

// activity is what is going on: unfinished text and calls, or a question.
func (m *model) activity() []string {
	if a := m.currentAsk(); a != nil {
		return append([]string{""}, m.askRows(a)...)
	}
	rows := m.stream.Preview()
	for _, call := range m.calls {
		rows = append(rows, m.cards().Heading(m.theme.Accent.Paint("●"), call)[0])
		if call.Status == event.Running {
			rows = append(rows, m.cards().Output(call, liveOutputRows)...)
		}
	}
	if rows = append(rows, ""); m.busy() {
		rows = append(rows, m.spinner())
	}
	for _, p := range m.queued[max(0, len(m.queued)-shownQueued):] {
		rows = append(rows, draw.Dim.Line("Queued: "+p.text[:min(len(p.text), 4*m.width)]))
	}
	return rows
}

func (m *model) spinner() string {
	const verbTime = 4 * time.Second
	elapsed, s := time.Since(m.started), m.theme.Spinner
	faces := s.WaitingFaces
	if m.block == thoughtBlock && len(s.ThinkingFaces) > 0 {
		faces = s.ThinkingFaces
	}
	wings := inTurn(s.Wings, elapsed/verbTime)
	text := wings[0] + inTurn(faces, elapsed/frameTime) + wings[1] + " " + inTurn(s.Verbs, elapsed/verbTime)
	return m.theme.Accent.Line(text) + draw.Dim.Paint(fmt.Sprintf(" %s · Ctrl+C stops", elapsed.Truncate(time.Second)))
}

func inTurn[T any](items []T, step time.Duration) (item T) {
	if len(items) > 0 {
		item = items[int(step)%len(items)]
	}
	return item
}

func (m *model) footer() (rows []string) {
	if len(m.images) > 0 {
		rows = append(rows, m.theme.Accent.Paint(strings.Repeat("[image] ", len(m.images))))
	}
	switch {
	case len(m.menu.choices) > 0:
		return append(rows, m.menuRows()...)
	case m.warnedOfLeaving:
		return append(rows, m.theme.Warn.Paint("Press Ctrl+C again to leave."))
	case m.hideStatus:
		return rows
	}
	return append(rows, m.status())
}

// status gives up the start of the model's name first when the terminal is narrow.
func (m *model) status() string {
	const roomy, nearlyFull = 60, 80
	separator := draw.Dim.Paint(" · ")
	mode, modeStyle := m.settings.Get(agentcore.ModeSetting).Current, m.theme.Accent
	if mode == "dont_ask" {
		modeStyle = draw.Bold + m.theme.Error
	}
	rest := separator + modeStyle.Line(mode)
	if used, size := m.usage.Used, m.usage.Size; size > 0 {
		text, style := fmt.Sprintf("%d%%", 100*used/size), draw.Dim
		if m.width >= roomy {
			text += " of " + tokens(size) + " context"
		}
		if 100*used/size >= nearlyFull {
			style = m.theme.Warn
		}
		rest += separator + style.Paint(text)
	} else if used > 0 {
		rest += separator + draw.Dim.Paint(tokens(used)+" tokens")
	}
	if cost := m.usage.CostUSD; cost != nil {
		rest += separator + draw.Dim.Paint(fmt.Sprintf("$%.3f", *cost))
	}
	name := draw.Dim.Line(m.settings.Get(agentcore.ModelSetting).Current)
	if name == "" {
		name = m.theme.Warn.Paint("no model")
	}
	if excess := ansi.StringWidth(name+rest) - m.columns(); excess > 0 {
		name = ansi.TruncateLeft(name, excess+1, "…")
	}
	return name + rest
}

func tokens(count int) string {
	if count < 1000 {
		return fmt.Sprint(count)
	}
	return fmt.Sprintf("%dk", (count+500)/1000)
}
