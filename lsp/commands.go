package lsp

import (
	"encoding/json"
	"errors"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// The commands that the editor may run.
const (
	commandAnswer = "hermes.answer"
	commandStop   = "hermes.stop"

	commandFix      = "hermes.fix"
	commandDo       = "hermes.do"
	commandExplain  = "hermes.explain"
	commandDocument = "hermes.document"
	commandTest     = "hermes.test"

	commandChat    = "hermes.chat"
	commandNewChat = "hermes.newChat"
	commandSend    = "hermes.send"

	commandAccept    = "hermes.accept"
	commandReject    = "hermes.reject"
	commandAcceptAll = "hermes.acceptAll"
	commandRejectAll = "hermes.rejectAll"

	commandUndo        = "hermes.undo"
	commandPreview     = "hermes.preview"
	commandRestoreFile = "hermes.restoreFile"
	commandCheckpoints = "hermes.checkpoints"
	commandRedo        = "hermes.redo"
)

// commands run on the read loop, where they see the text that the user saw, and
// leave the rest to the background: editors time out a request that waits for a turn.
func commands() map[string]func(*server, target) error {
	return map[string]func(*server, target) error{
		commandAnswer: (*server).answer,
		commandStop:   (*server).stop,

		commandFix: (*server).fix, commandDo: (*server).do,
		commandExplain: (*server).explain, commandDocument: (*server).writeDocs, commandTest: (*server).writeTests,

		commandChat: (*server).openChat, commandNewChat: (*server).newChat, commandSend: (*server).send,

		commandAccept: (*server).accept, commandReject: (*server).reject,
		commandAcceptAll: (*server).acceptAll, commandRejectAll: (*server).rejectAll,

		commandUndo: (*server).undo, commandPreview: (*server).preview, commandRestoreFile: (*server).restoreFile,
		commandCheckpoints: (*server).chooseCheckpoint, commandRedo: (*server).redo,
	}
}

// target is the one argument of every command. Each field is optional.
type target struct {
	URI uri.URI `json:"uri,omitzero"`
	// Range is a selection, as it was at Version.
	Range    *protocol.Range `json:"range,omitzero"`
	Version  *int32          `json:"version,omitzero"`
	Hunks    []string        `json:"hunks,omitzero"`
	Problems []string        `json:"problems,omitzero"`
	Question string          `json:"question,omitzero"`
	Option   int             `json:"option,omitzero"`
}

var errNoDocument = errors.New("Run this from the code actions of an open file.")

func (s *server) executeCommand(params *protocol.ExecuteCommandParams) (any, error) {
	run := commands()[params.Command]
	if run == nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "There is no command %q.", params.Command)
	}
	var t target
	if len(params.Arguments) > 0 {
		if err := json.Unmarshal(params.Arguments[0], &t); err != nil {
			return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "The argument of %s is not valid: %v", params.Command, err)
		}
	}
	if doc := s.document(t.URI); doc != nil && t.Range != nil {
		s.moveFocus(place{doc, int(t.Range.Start.Line)})
	}
	// As a message, since some editors only log the error of a command.
	if err := run(s, t); err != nil {
		s.tell(protocol.MessageTypeError, err.Error())
	}
	return nil, nil
}

// offer is a command with a title, before it is drawn as an action or a lens.
type offer struct {
	title   string
	kind    protocol.CodeActionKind
	command string
	target  target
}

func (t target) arguments() []protocol.LSPAny {
	argument, _ := json.Marshal(t) // It holds only strings and numbers.
	return []protocol.LSPAny{argument}
}

// rootsFor returns the folders that a command works in, its own first.
func (s *server) rootsFor(t target) ([]string, error) {
	doc := s.document(t.URI)
	if doc == nil {
		doc = s.focus.doc
	}
	path := orZero(doc).path
	if folder := chatFolder(doc); folder != "" {
		others := slices.DeleteFunc(slices.Clone(s.folders), func(other string) bool { return other == folder })
		return append([]string{folder}, others...), nil
	}
	if roots := s.roots(path); len(roots) > 0 {
		return roots, nil
	}
	return nil, errors.New("Open a file or a folder first.")
}
