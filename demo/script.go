package demo

import (
	"os"
	"path/filepath"
	"time"

	"hermes-acp/internal/scripted"
)

const (
	greetingFile = "greet.py"
	notesFile    = "NOTES.txt"
	greeting     = `def greet(name):
    return f"Helo, {name}"


print(greet("world"))
`
)

func (t *tour) play() error {
	t.console.Note("This is the real agent, with real tools, approvals and checkpoints, on a scratch project.\n" +
		"Only the model is scripted: it gives the same answers whatever you do.")
	t.model.Script(
		scripted.Read(greetingFile),
		scripted.Replace(greetingFile, "Helo", "Hello"),
		scripted.Run("echo Fixed a typo > "+notesFile),
		scripted.Step{Text: []string{"(Scripted model) ", "That was ", "my fix ", "for `greet.py:2`, ", "and a note ", "about it."}, Delay: 40 * time.Millisecond},
	)
	send := func(explanation, prompt string) func() error {
		return func() error { return t.send(explanation, prompt) }
	}
	for _, step := range []func() error{
		t.showDisk,
		send("An edit asks first, and shows its diff. A command asks too.", "Fix the typo, and make a note of it"),
		send("You saw the edit, but not what the command wrote. That waits for review.", "/review"),
		t.editByHand,
		t.showDisk,
		send("Take the turn back: the edit, the command's file and the conversation.", "/rollback 1"),
		t.showDisk,
		send("Your own line survived. A rollback can be taken back too.", "/redo"),
	} {
		if err := step(); err != nil {
			return err
		}
	}
	t.console.Note("\nNext, a real model: set OPENROUTER_API_KEY and run hermes-acp chat -q \"Explain this project\".")
	return nil
}

func (t *tour) editByHand() error {
	t.console.Note("\nNow suppose that you add a line of your own to " + greetingFile + ".")
	text, err := os.ReadFile(filepath.Join(t.session.Dir(), greetingFile))
	if err != nil {
		return err
	}
	return create(t.session.Dir(), greetingFile, string(text)+"print(greet(\"me\"))  # typed by hand\n")
}
