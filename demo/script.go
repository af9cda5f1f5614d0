package demo

import (
	"time"

	"hermes-acp/internal/scripted"
)

const (
	greetingFile = "greet.py"
	greeting     = `def greet(name):
    return f"Helo, {name}"


print(greet("world"))
`
)

func (t *tour) play() error {
	t.console.Note("This is the real agent, with real tools, approvals and checkpoints, on a scratch project.\n" +
		"Only the model is scripted: it gives the same answers whatever you do.")
	t.model.Script(
		scripted.Call("read_file", map[string]any{"path": greetingFile}),
		scripted.Call("patch", map[string]any{"mode": "replace", "path": greetingFile, "old_string": "Helo", "new_string": "Hello"}),
		scripted.Call("terminal", map[string]any{"command": "grep -n Hello " + greetingFile}),
		scripted.Step{Text: []string{"(Scripted model) ", "That was ", "my fix ", "for the ", "typo ", "in `greet.py:2`."}, Delay: 40 * time.Millisecond},
	)
	for _, step := range []func() error{
		t.showDisk,
		func() error { return t.send("An edit asks first, and shows its diff.", "Fix the typo in the greeting") },
		t.showDisk,
		func() error { return t.send("Every turn is a checkpoint.", "/rollback") },
		func() error { return t.send("Take the turn back: files and conversation.", "/rollback 1") },
		t.showDisk,
		func() error { return t.send("A rollback can be taken back too.", "/redo") },
		t.showDisk,
	} {
		if err := step(); err != nil {
			return err
		}
	}
	t.console.Note("\nNext, a real model: set OPENROUTER_API_KEY and run hermes-acp chat -q \"Explain this project\".")
	return nil
}
