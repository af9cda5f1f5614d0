package tui

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"hermes-acp/agentcore/event"
	"hermes-acp/chat/draw"
	"hermes-acp/chat/skin"
)

const (
	menuRows   = 6
	filesFound = 30
)

// menu offers replacements for the draft between from and the cursor.
type menu struct {
	from     int
	choices  []event.Choice
	selected int
	// moved is true once the user has picked with the arrows.
	moved bool
}

// complete fills the menu for the word at the cursor.
func (m *model) complete() {
	before := m.draft.text[:m.draft.at]
	from := len(strings.TrimRightFunc(before, isNotSpace))
	word := before[from:]
	m.menu = menu{from: from}
	switch {
	case m.session == nil:
	case strings.HasPrefix(word, "@"):
		m.completeFile(word[1:])
	case strings.HasPrefix(before, "/") && from == 0:
		m.menu.choices = matching(m.commandChoices(), word)
	case strings.HasPrefix(before, "/"):
		m.menu.choices = matching(m.argumentChoices(strings.TrimSpace(before[1:from])), word)
	}
}

func matching(choices []event.Choice, word string) []event.Choice {
	word = strings.ToLower(word)
	var exact, starting, holding []event.Choice
	for _, c := range choices {
		switch value := strings.ToLower(c.Value); {
		case value == word:
			exact = append(exact, c)
		case strings.HasPrefix(value, word):
			starting = append(starting, c)
		case strings.Contains(value, word):
			holding = append(holding, c)
		}
	}
	return slices.Concat(exact, starting, holding)
}

func (m *model) commandChoices() (choices []event.Choice) {
	for _, c := range m.allCommands() {
		choices = append(choices, event.Choice{Value: "/" + c.Name, Description: c.Description})
	}
	return choices
}

// argumentChoices returns a command's first arguments: a setting's values, or the words in its hint.
func (m *model) argumentChoices(name string) (choices []event.Choice) {
	if name == "skin" {
		for _, s := range skin.List(m.agent.Home()) {
			choices = append(choices, event.Choice{Value: s.Name, Description: s.Description})
		}
		return choices
	}
	if choices = m.settings.Get(name).Choices; len(choices) > 0 {
		return choices
	}
	i := slices.IndexFunc(m.commands, func(c event.Command) bool { return c.Name == name })
	if i < 0 {
		return nil
	}
	for alternative := range strings.SplitSeq(m.commands[i].Hint, "|") {
		word, _, _ := strings.Cut(strings.Trim(alternative, "[] "), " ")
		if word = strings.Trim(word, "[]"); word != "" && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") == "" {
			choices = append(choices, event.Choice{Value: word})
		}
	}
	return choices
}

func (m *model) completeFile(query string) {
	session, asked := m.session, m.draft
	m.background(func() change {
		var choices []event.Choice
		for _, file := range session.FindFiles(m.ctx, query, filesFound) {
			if file.IsDir {
				file.Label = strings.TrimSuffix(file.Label, "/") + "/"
			}
			choices = append(choices, event.Choice{Value: "@" + file.Label})
		}
		return func(m *model) {
			if m.draft == asked {
				m.menu = menu{from: asked.at - len("@"+query), choices: choices}
			}
		}
	})
}

// pressInMenu reports whether the menu used the key.
func (m *model) pressInMenu(key string) bool {
	count := len(m.menu.choices)
	if count == 0 {
		return false
	}
	switch key {
	case "down", "ctrl+n":
		m.menu.selected, m.menu.moved = (m.menu.selected+1)%count, true
	case "up", "ctrl+p", "shift+tab":
		m.menu.selected, m.menu.moved = (m.menu.selected+count-1)%count, true
	case "esc":
		m.menu, m.lastKey = menu{}, ""
	case "tab":
		m.accept()
	case "enter":
		// What was typed is sent as it is, unless the user has picked something else.
		if !m.menu.moved {
			return false
		}
		m.accept()
	default:
		return false
	}
	return true
}

func (m *model) accept() {
	value := m.menu.choices[m.menu.selected].Value
	if !strings.HasSuffix(value, "/") {
		value += " "
	}
	m.draft.replace(m.menu.from, m.draft.at, value)
	m.complete()
}

func (m *model) menuRows() (rows []string) {
	height := min(menuRows, max(1, m.height/4))
	first := max(0, m.menu.selected-height+1)
	shown := m.menu.choices[first:min(len(m.menu.choices), first+height)]
	widest := 0
	for _, c := range shown {
		widest = max(widest, ansi.StringWidth(draw.Plain.Line(c.Value)))
	}
	for i, c := range shown {
		value := "  " + draw.Plain.Line(c.Value)
		if first+i == m.menu.selected {
			value = (draw.Bold + m.theme.Accent).Line("▸ " + c.Value)
		}
		rows = append(rows, value+strings.Repeat(" ", max(1, widest+4-ansi.StringWidth(value)))+draw.Dim.Line(c.Description))
	}
	return rows
}
