package lsp

import (
	"slices"
	"strings"

	"go.lsp.dev/protocol"
)

// How many characters of outside text go into a title or a message, and into a whole
// option. Neovim stops for a key press after a message that is wider than its screen.
const (
	titleWidth  = 38
	optionWidth = 120
)

func (s *server) codeActions(params *protocol.CodeActionParams) (any, error) {
	actions := []protocol.CommandOrCodeAction{}
	for _, o := range s.offers(params) {
		wanted := func(kind protocol.CodeActionKind) bool {
			return strings.HasPrefix(string(o.kind)+".", string(kind)+".")
		}
		if only := params.Context.Only; len(only) > 0 && !slices.ContainsFunc(only, wanted) {
			continue
		}
		title := oneLine(o.title, optionWidth)
		if !strings.Contains(title, "with Hermes") {
			title = "Hermes: " + title
		}
		command := protocol.Command{Title: title, Command: o.command, Arguments: o.target.arguments()}
		switch {
		case !s.client.actionLiterals:
			actions = append(actions, &command)
		case o.kind == "":
			actions = append(actions, &protocol.CodeAction{Title: title, Command: command})
		default:
			actions = append(actions, &protocol.CodeAction{Title: title, Kind: &o.kind, Command: command})
		}
	}
	return actions, nil
}

// offers lists what can be done at a place, the most pressing first.
func (s *server) offers(params *protocol.CodeActionParams) []offer {
	offers := s.questionOffers()
	if q := s.currentQuestion(); q != nil && q.menu {
		return offers
	}
	doc := s.document(params.TextDocument.URI)
	if doc == nil {
		return offers
	}
	here := target{URI: doc.uri, Range: &params.Range, Version: new(doc.version)}
	if doc.chatID != "" {
		offers = append(offers, offer{"Send", protocol.CodeActionKindQuickFix, commandSend, here})
	} else if doc.lines != nil && doc.lines.holds(params.Range) {
		offers = slices.Concat(offers, s.askOffers(doc, here, params.Context.Diagnostics), hunkOffers(doc, params.Range))
	}
	// The rest fit anywhere, and would keep an editor's light bulb lit all day.
	if params.Context.TriggerKind == protocol.CodeActionTriggerKindAutomatic {
		return offers
	}
	if len(s.jobs) > 0 {
		offers = append(offers, offer{title: "Stop", command: commandStop})
	}
	offers = slices.Concat(offers, s.reviewOffers(doc), s.rollbackOffers(doc, here))
	if doc.chatID != "" {
		return append(offers, offer{title: "New chat", command: commandNewChat, target: here})
	}
	return append(offers, offer{title: "Open the chat", command: commandChat, target: here})
}
