package agentcore

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"hermes-acp/agentcore/sandbox"
)

// recheckDelay keeps the probe of a sandbox that worked last time away from a
// session's first commands. Using the mode probes at once.
const recheckDelay = 10 * time.Second

// confinement is a session's sandbox.
type confinement struct {
	session *Session
	box     *sandbox.Box
}

// The first part closes last, once the commands in its box have ended.
func init() { declareFeature(5, openConfinement) }

func openConfinement(s *Session) part {
	if d := s.options.delegation; d != nil {
		return part{state: stateOf[*confinement](d.parent.Session)}
	}
	c := &confinement{session: s, box: sandbox.New(s.policy.SandboxLayout)}
	// Editors that only read the modes once get auto at the start of the next session.
	marker := filepath.Join(s.agent.home.Private(), "sandbox-works")
	if _, err := os.Stat(marker); err == nil {
		sandbox.Expect()
	}
	offered, delay := sandbox.Usable(), baselineDelay
	if offered {
		delay = recheckDelay
	}
	var probing sync.WaitGroup
	probing.Add(1)
	timer := time.AfterFunc(delay, func() {
		defer probing.Done()
		c.probe(marker, offered)
	})
	return part{
		state:      c,
		beforeTurn: func(context.Context, *turn) []string { c.boxIfOn(); return nil },
		close: func() {
			if !timer.Stop() {
				probing.Wait()
			}
			c.box.Close()
		},
	}
}

// probe tries the sandbox, and corrects the mode picker if that guessed wrong.
func (c *confinement) probe(marker string, offered bool) {
	if err := sandbox.Check(); err != nil {
		slog.Debug("auto mode is not offered", "cause", err)
		_ = os.Remove(marker) // usually there is none
	} else if _, err := c.session.agent.home.EnsurePrivate(); err == nil {
		_ = os.WriteFile(marker, nil, 0o600) // without it, the mode is offered a moment later
	}
	if c.boxIfOn(); sandbox.Usable() != offered {
		c.session.show(c.session.Settings())
	}
}

// boxIfOn returns nil unless commands are to be confined.
func (c *confinement) boxIfOn() *sandbox.Box {
	confines, err := c.session.policy.Confines()
	if err != nil {
		c.session.warn("Auto mode is off, because %v. Every command will ask until you pick a mode.", err)
		c.session.show(c.session.Settings())
	}
	if !confines {
		return nil
	}
	return c.box
}
