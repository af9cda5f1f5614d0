package lsp

import (
	"fmt"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"hermes-acp/checkpoints"
)

// lensCommands are the encoded commands of one line's lenses. Editors ask for every
// lens after each keystroke, and encoding a thousand anew would take milliseconds.
type lensCommands [][]byte

func encodeLens(title, command string, t target) []byte {
	encoded, _ := protocol.Marshal(&protocol.Command{Title: title, Command: command, Arguments: t.arguments()}) // It is only strings.
	return encoded
}

func lensesFor(name uri.URI, hunks []checkpoints.Hunk) (lenses []lensCommands) {
	for _, hunk := range hunks {
		t := target{URI: name, Hunks: []string{hunk.ID}}
		lenses = append(lenses, lensCommands{encodeLens("Accept", commandAccept, t), encodeLens("Reject", commandReject, t)})
	}
	return lenses
}

func (s *server) codeLenses(params *protocol.CodeLensParams) (any, error) {
	doc := s.document(params.TextDocument.URI)
	if doc == nil || doc.lines == nil {
		return []protocol.CodeLens{}, nil
	}
	const usualSize = 256
	list := append(make(jsonrpc2.RawMessage, 0, usualSize*(2*len(doc.pending.Hunks)+1)), '[')
	add := func(line int, commands lensCommands) {
		line, _ = doc.lines.clamp(line, line)
		at := fmt.Sprintf(`{"line":%d,"character":0}`, line)
		for _, command := range commands {
			if len(list) > 1 {
				list = append(list, ',')
			}
			list = fmt.Appendf(list, `{"range":{"start":%s,"end":%[1]s},"command":%s}`, at, command)
		}
	}
	if doc.chatID != "" {
		add(len(doc.lines), lensCommands{encodeLens("Send", commandSend, target{URI: doc.uri})})
	}
	for i, hunk := range doc.pending.Hunks {
		add(hunk.NewStart, doc.lenses[i])
	}
	return append(list, ']'), nil
}
