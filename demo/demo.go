// Package demo is a tour of the real agent on a scratch project and home.
// Only the model is scripted, so it needs no key and no network.
package demo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/term"

	"hermes-acp/agentcore"
	"hermes-acp/agentcore/config"
	"hermes-acp/chat"
	"hermes-acp/internal/scripted"
)

type tour struct {
	ctx     context.Context
	model   *scripted.Model
	console *chat.Console
	session *agentcore.Session
	// attended is false when no terminal is there to pause for or to ask.
	attended bool
}

// Run gives the tour, and removes everything that it made.
func Run(ctx context.Context) (err error) {
	scratch, err := os.MkdirTemp("", "hermes-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	t := &tour{ctx: ctx, attended: term.IsTerminal(int(os.Stdin.Fd()))}
	if t.model, err = scripted.Start(); err != nil {
		return err
	}
	defer t.model.Close()
	home, project := filepath.Join(scratch, "home"), filepath.Join(scratch, "project")
	settings := fmt.Sprintf("model:\n  provider: custom\n  default: scripted-demo\n  base_url: %s\n", t.model.URL())
	if err := errors.Join(create(home, "config.yaml", settings), create(project, greetingFile, greeting)); err != nil {
		return err
	}
	agent := agentcore.New(config.Home{Dir: home, Root: home})
	defer agent.Close()

	t.console = chat.NewConsole(project)
	t.console.Activity = os.Stdout
	t.console.Input = chat.NewInput(os.Stdin, false)
	if !t.attended {
		t.console.Input = chat.NewInput(strings.NewReader(strings.Repeat("y\n", 10)), true)
	}
	if t.session, err = agent.NewSession(agentcore.NewSessionID(), agentcore.Options{Dir: project, Source: "cli", Frontend: t.console}); err != nil {
		return err
	}
	t.session.Announce()
	if err := t.play(); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

func create(dir, name, text string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)
}

// send explains a step, waits for Enter and sends its prompt.
func (t *tour) send(explanation, prompt string) error {
	t.console.Note("\n" + explanation)
	if t.attended {
		if _, err := t.console.Input.Line(t.ctx, os.Stdout, "> "+prompt+"   [Enter] "); err != nil {
			return err
		}
	} else {
		fmt.Println("> " + prompt)
	}
	return t.console.Turn(t.ctx, t.session, prompt)
}

// showDisk prints the project as it really is.
func (t *tour) showDisk() error {
	entries, err := os.ReadDir(t.session.Dir())
	if err != nil {
		return err
	}
	for _, entry := range entries {
		text, err := os.ReadFile(filepath.Join(t.session.Dir(), entry.Name()))
		if err != nil {
			return err
		}
		t.console.Note("\nOn disk, " + entry.Name() + ":")
		for line := range strings.Lines(string(text)) {
			fmt.Print("  │ " + line)
		}
	}
	return nil
}
