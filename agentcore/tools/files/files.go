// Package files holds the tools read_file, write_file and patch.
package files

import (
	"errors"
	"fmt"

	"hermes-acp/agentcore/approval"
	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/event"
	"hermes-acp/agentcore/tools"
	"hermes-acp/agentcore/workspace"
	"hermes-acp/internal/fspath"
)

var errNoPath = errors.New("The argument path is missing. Name the file.")

// toolset is what the three tools of one session share.
type toolset struct {
	workspace *workspace.Workspace
	config    func() *config.Config
	seen      *seen
}

// Tools returns the file tools of one session.
func Tools(ws *workspace.Workspace, cfg func() *config.Config) []tools.Tool {
	t := &toolset{workspace: ws, config: cfg, seen: newSeen()}
	return []tools.Tool{t.readTool(), t.writeTool(), t.patchTool()}
}

// refuseSecret keeps the tools out of files that hold credentials, by either name.
func (t *toolset) refuseSecret(path string) error {
	home := t.config().Home()
	if approval.Unreadable(home, path) || approval.Unreadable(home, fspath.Resolve(path)) {
		return fmt.Errorf("%s is protected because it may hold secrets, so it cannot be read or edited. Ask the user to do it.", t.workspace.Display(path))
	}
	return nil
}

// card starts the card of a call on one file, whose path may still be unknown.
func (t *toolset) card(verb, path string, line int) event.Card {
	if path == "" {
		return event.Card{Title: verb + " a file"}
	}
	path = t.workspace.Abs(path)
	return event.Card{Title: verb + " " + t.workspace.Display(path), Locations: []event.Location{{Path: path, Line: line}}}
}
