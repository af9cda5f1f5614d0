package lsptest

import (
	"encoding/json"
	"slices"
	"strings"

	"hermes-acp/internal/acptest"
)

// Diagnostic is the server's, or another server's that is passed to it.
type Diagnostic struct {
	Range    Range  `json:"range"`
	Severity int    `json:"severity"`
	Source   string `json:"source"`
	Message  string `json:"message"`
}

// Command is what an action or a lens runs.
type Command struct {
	Title     string   `json:"title"`
	Command   string   `json:"command"`
	Arguments []Object `json:"arguments"`
}

// Lens is a code lens.
type Lens struct {
	Range   Range
	Command Command
}

// Actions returns the code actions at a range.
func (e *Editor) Actions(name string, r Range, diagnostics ...Diagnostic) (commands []Command) {
	e.t.Helper()
	params := e.about(name)
	params["range"], params["context"] = r, Object{"diagnostics": diagnostics}
	var actions []json.RawMessage
	e.must(e.Call("textDocument/codeAction", params, &actions))
	for _, raw := range actions {
		var action struct{ Command Command }
		if e.options.Bare {
			e.must(json.Unmarshal(raw, &action.Command))
		} else {
			e.must(json.Unmarshal(raw, &action))
		}
		commands = append(commands, action.Command)
	}
	return commands
}

// Action waits for a code action with this in its title, with some text selected.
func (e *Editor) Action(name, selected, title string, diagnostics ...Diagnostic) (found Command) {
	e.t.Helper()
	acptest.Await(e.t, "the action "+title, func() bool {
		return slices.ContainsFunc(e.Actions(name, e.Find(name, selected), diagnostics...), func(command Command) bool {
			found = command
			return strings.Contains(command.Title, title)
		})
	})
	return found
}

// Act runs that action.
func (e *Editor) Act(name, selected, title string, diagnostics ...Diagnostic) {
	e.t.Helper()
	e.Execute(e.Action(name, selected, title, diagnostics...))
}

// Execute runs a command. Its work goes on after the reply.
func (e *Editor) Execute(command Command) {
	e.t.Helper()
	e.must(e.Call("workspace/executeCommand", Object{"command": command.Command, "arguments": command.Arguments}, nil))
}

// Lenses returns a document's code lenses.
func (e *Editor) Lenses(name string) (lenses []Lens) {
	e.t.Helper()
	e.must(e.Call("textDocument/codeLens", e.about(name), &lenses))
	return lenses
}

// Hover returns what is shown at the start of some text, or "".
func (e *Editor) Hover(name, at string) string {
	e.t.Helper()
	params := e.about(name)
	params["position"] = e.Find(name, at).Start
	var hover struct{ Contents struct{ Value string } }
	e.must(e.Call("textDocument/hover", params, &hover))
	return hover.Contents.Value
}

// AwaitDiagnostics waits until a file has n diagnostics with this in their message.
func (e *Editor) AwaitDiagnostics(name string, n int, text string) (found []Diagnostic) {
	e.t.Helper()
	acptest.Await(e.t, "diagnostics of "+name+" with "+text, func() bool {
		e.mu.Lock()
		defer e.mu.Unlock()
		found = slices.DeleteFunc(slices.Clone(e.diagnostics[e.Path(name)]), func(d Diagnostic) bool { return !strings.Contains(d.Message, text) })
		return len(found) == n
	})
	return found
}
