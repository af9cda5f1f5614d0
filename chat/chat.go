package chat

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"strings"

	"golang.org/x/term"

	"hermes-acp/agentcore"
)

// Options are the flags of the chat command.
type Options struct {
	// Query, if set, is the only turn, with nobody there to approve anything.
	Query               string
	Model, Mode, Resume string
}

// ErrUnfinished means that the one turn did not reach its end.
var ErrUnfinished = errors.New("the turn did not finish")

// NewConsole returns a console on the process's own output.
func NewConsole(dir string) *Console {
	color := term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("NO_COLOR") == ""
	return &Console{Answer: os.Stdout, Activity: os.Stderr, Dir: dir, Color: color}
}

// Run chats in the current folder until the user leaves.
func Run(ctx context.Context, agent *agentcore.Agent, opts Options) error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	console := NewConsole(dir)
	session, err := open(ctx, agent, opts, agentcore.Options{Dir: dir, Source: "cli", Frontend: console, Replay: opts.Query == ""})
	if err != nil {
		return err
	}
	if opts.Query != "" {
		return console.Turn(ctx, session, opts.Query)
	}
	console.Input = NewInput(os.Stdin, false)
	console.Note("Hermes in " + session.Dir() + ". Ctrl+C stops a turn; /quit leaves.")
	for {
		line, err := console.Input.Line(ctx, console.Activity, "\n> ")
		if line = strings.TrimSpace(line); err != nil || line == "/quit" {
			return nil
		}
		if line == "" {
			continue
		}
		if err := console.Turn(ctx, session, line); err != nil && !errors.Is(err, ErrUnfinished) {
			console.Note(err.Error())
		}
	}
}

func open(ctx context.Context, agent *agentcore.Agent, opts Options, where agentcore.Options) (session *agentcore.Session, err error) {
	if opts.Resume == "" {
		session, err = agent.NewSession(agentcore.NewSessionID(), where)
	} else {
		session, err = agent.Resume(ctx, opts.Resume, where)
	}
	if err == nil && opts.Mode != "" {
		err = session.UseMode(opts.Mode)
	}
	if err == nil && opts.Model != "" {
		err = session.Set(agentcore.ModelSetting, opts.Model)
	}
	if err != nil {
		return nil, err
	}
	session.Announce()
	return session, nil
}

// Turn runs one prompt, which Ctrl+C cancels.
func (c *Console) Turn(ctx context.Context, session *agentcore.Session, prompt string) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	reason, err := session.Prompt(ctx, agentcore.TextInput(prompt))
	c.EndTurn()
	if err == nil && reason != agentcore.Finished {
		return ErrUnfinished
	}
	return err
}
