package agentcore

import (
	"cmp"
	"crypto/rand"
	"sync"
	"time"

	"hermes-acp/agentcore/event"
	"hermes-acp/agentcore/tools"
)

// liveInterval spaces the updates of a growing diff or a running command.
const liveInterval = 100 * time.Millisecond

// card is a tool call on screen.
type card struct {
	// tool is nil if the model named one that does not exist.
	tool *tools.Tool
	name string
	show func(event.Event)

	mu    sync.Mutex
	state event.ToolCall
	// delayed is the latest live change, waiting for timer.
	delayed  func(*event.ToolCall)
	timer    *time.Timer
	lastLive time.Time
}

func (s *Session) newCard(name string, tool *tools.Tool) *card {
	c := &card{tool: tool, name: name, show: s.show}
	c.state = event.ToolCall{ID: "call_" + rand.Text()[:12], Name: name, Kind: event.KindOther, Status: event.Pending}
	if tool != nil {
		c.state.Kind = tool.Kind
	}
	c.state.Card = c.describe(tools.Draft{})
	return c
}

func (s *Session) announce(name string, tool *tools.Tool) *card {
	c := s.newCard(name, tool)
	s.show(c.state)
	return c
}

func (c *card) describe(arguments tools.Draft) (described event.Card) {
	if c.tool != nil && c.tool.Describe != nil {
		described = c.tool.Describe(arguments)
	}
	described.Title = cmp.Or(described.Title, c.name)
	return described
}

// present turns a result into the text that the card shows.
func (c *card) present(result string) string {
	if c.tool == nil || c.tool.Present == nil {
		return ""
	}
	return c.tool.Present(result)
}

// update shows a change now, in place of any delayed one.
func (c *card) update(change func(*event.ToolCall)) event.ToolCall {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.apply(change)
	return c.state
}

func (c *card) apply(change func(*event.ToolCall)) {
	if c.timer != nil {
		c.timer.Stop()
	}
	c.delayed, c.timer = nil, nil
	if c.state.Status != event.Completed && c.state.Status != event.Failed {
		change(&c.state)
		c.show(c.state)
	}
}

// updateSoon shows a change within liveInterval, unless a later one replaces it.
func (c *card) updateSoon(change func(*event.ToolCall)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.delayed = change; c.timer == nil {
		c.timer = time.AfterFunc(time.Until(c.lastLive.Add(liveInterval)), c.showDelayed)
	}
}

func (c *card) showDelayed() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.delayed != nil {
		c.lastLive = time.Now()
		c.apply(c.delayed)
	}
}

func (c *card) finish(status event.ToolStatus, output string) {
	c.update(func(call *event.ToolCall) { call.Status, call.Output = status, output })
}
