package tui

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"hermes-acp/agentcore"
	"hermes-acp/agentcore/event"
	"hermes-acp/agentcore/llm"
	"hermes-acp/chat/draw"
	"hermes-acp/internal/version"
)

const frameTime = 120 * time.Millisecond

// prompt is what the user sent with one Enter.
type prompt struct {
	text   string
	images []llm.Image
}

// work is the one job that runs, and the prompts that wait for it.
type work struct {
	// stop is nil while nothing runs.
	stop      context.CancelFunc
	started   time.Time
	animating bool
	queued    []prompt
}

func (w *work) busy() bool { return w.stop != nil }

// run starts a job that Ctrl+C interrupts and that prompts wait for.
func (m *model) run(job func(context.Context) change) {
	ctx, stop := context.WithCancel(m.ctx)
	m.stop, m.started = stop, time.Now()
	m.background(func() change {
		defer stop()
		then := job(ctx)
		return func(m *model) {
			m.stop = nil
			m.endOutput()
			then(m)
		}
	})
	if !m.animating {
		m.animate()
	}
}

func (m *model) animate() {
	if m.animating = m.busy(); m.animating {
		m.after(frameTime, (*model).animate)
	}
}

func (m *model) startNext() {
	for len(m.queued) > 0 && !m.busy() && !m.leaving {
		next := m.queued[0]
		m.queued = m.queued[1:]
		m.echo(next.text, len(next.images))
		if c, args := findCommand(next.text); c != nil {
			c.run(m, args)
		} else {
			m.sendPrompt(next)
		}
	}
}

func (m *model) sendPrompt(p prompt) {
	session, input := m.session, agentcore.TextInput(p.text)
	for _, image := range p.images {
		input = append(input, agentcore.Block{Image: &image})
	}
	m.run(func(ctx context.Context) change {
		reason, err := session.Prompt(ctx, input)
		settings := session.Settings()
		return func(m *model) {
			if m.settings = settings; err != nil {
				m.fail(err)
				m.images = append(p.images, m.images...)
				m.unqueue()
			} else if reason == agentcore.Cancelled {
				m.note(m.theme.Warn, "Interrupted.")
			}
		}
	})
}

func (m *model) fail(err error) {
	m.note(m.theme.Error, strings.TrimPrefix(err.Error(), agentcore.ErrBadRequest.Error()+": "))
}

func (m *model) interrupt() {
	m.stop()
	m.unqueue()
}

// unqueue hands waiting prompts back, since they were written for a turn that would finish.
func (m *model) unqueue() {
	if len(m.queued) == 0 {
		return
	}
	var texts []string
	for _, p := range m.queued {
		texts, m.images = append(texts, p.text), append(m.images, p.images...)
	}
	m.queued = nil
	m.draft.set(strings.TrimSpace(strings.Join(append(texts, m.draft.text), "\n")))
}

// switchSession leaves the current session only once the other is open.
func (m *model) switchSession(name string) {
	previous, front := m.session, &frontend{send: m.send}
	m.run(func(ctx context.Context) change {
		session, err := m.open(ctx, name, front)
		if err != nil {
			return func(m *model) { m.failToOpen(name, err) }
		}
		setupErr := cmp.Or(m.agent.CheckSetup(), handOver(previous, session, name == ""))
		settings := session.Settings()
		return func(m *model) {
			m.session, m.front, m.settings, m.usage = session, front, settings, event.Usage{}
			m.greet(previous == nil, name != "")
			for _, e := range front.early {
				m.show(e)
			}
			front.early = nil
			if m.endOutput(); setupErr != nil {
				m.note(m.theme.Warn, setupErr.Error())
			}
		}
	})
}

// handOver closes a session. Its mode holds in the same folder, and its model in a new session.
func handOver(previous, next *agentcore.Session, isNew bool) (err error) {
	if previous == nil {
		return nil
	}
	settings := previous.Settings()
	if previous.Dir() == next.Dir() {
		err = next.UseMode(settings.Get(agentcore.ModeSetting).Current)
	}
	if model := settings.Get(agentcore.ModelSetting).Current; isNew && model != "" {
		err = cmp.Or(err, next.Set(agentcore.ModelSetting, model))
	}
	if previous.ID() != next.ID() { // Loading a session has closed its double.
		previous.Close()
	}
	return err
}

func (m *model) failToOpen(name string, err error) {
	if m.session == nil {
		m.err, m.leaving = err, true
		return
	}
	m.unqueue()
	if !errors.Is(err, agentcore.ErrNoSession) {
		m.fail(err)
		return
	}
	m.note(m.theme.Error, "No session has that title or id.")
	m.listSessions(name)
}

func (m *model) greet(first, resumed bool) {
	heading := "New session"
	if resumed {
		heading = "Resumed"
	} else if first {
		heading = m.theme.Branding.AgentName + " " + version.Number
	}
	m.print(noteBlock, draw.Wrap("", (draw.Bold+m.theme.Title).Line(heading)+draw.Dim.Line(" in "+m.session.Dir()), m.columns())...)
	if first {
		m.note(draw.Dim, m.theme.Branding.Welcome)
	}
}
