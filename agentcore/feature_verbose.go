package agentcore

import (
	"context"
	"errors"
	"slices"
	"sync"

	"hermes-acp/agentcore/compress"
	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/event"
	"hermes-acp/agentcore/tools"
)

var toolProgress = config.Declare("display.tool_progress", "all", "How much of tool calls to show: `off`, `new`, `all` or `verbose`. Edits, commands and failures always show.")

var progressLevels = []struct{ name, meaning string }{
	{"off", "reads and searches are hidden"},
	{"new", "a read or search shows unless the call before it used the same tool"},
	{"all", "every call shows"},
	{"verbose", "every call shows, with its arguments"},
}

func init() {
	declareFeature(185, func(s *Session) part {
		p := &progress{Frontend: s.relay.front, level: toolProgress.Get(s.config()), hidden: map[string]bool{}}
		if p.level == "false" { // YAML 1.1 reads a bare off as a boolean.
			p.level = "off"
		}
		s.relay.front = p
		return part{state: p, aroundCall: p.aroundCall}
	})
	declareCommand(command{name: "verbose", hint: "[off|new|all|verbose]", description: "Choose how much of tool calls to show", immediate: true, run: verboseCommand})
}

// progress stands between a session and its front end, and holds back the cards of calls that only look.
type progress struct {
	Frontend

	mu              sync.Mutex
	level, lastTool string
	// hidden has the verdict on each call that has not ended.
	hidden map[string]bool
}

// Show implements [Frontend].
func (p *progress) Show(e event.Event) {
	if call, ok := e.(event.ToolCall); !ok || !p.hides(call) {
		p.Frontend.Show(e)
	}
}

func (p *progress) hides(call event.ToolCall) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	hidden, known := p.hidden[call.ID]
	if !known {
		onlyLooks := call.Kind == event.KindRead || call.Kind == event.KindSearch
		hidden = onlyLooks && (p.level == "off" || p.level == "new" && call.Name == p.lastTool)
		p.hidden[call.ID], p.lastTool = hidden, call.Name
	}
	if call.Status == event.Completed || call.Status == event.Failed {
		delete(p.hidden, call.ID)
	}
	return hidden && call.Status != event.Failed
}

func (p *progress) aroundCall(_ context.Context, c *call) (func(*tools.Result), error) {
	const longestArguments = 1000
	p.mu.Lock()
	if c.permit.approved { // Its question drew a card, which must be seen to end.
		p.hidden[c.card.state.ID] = false
	}
	level := p.level
	p.mu.Unlock()
	if level == "verbose" {
		c.turn.inform("%s %s", c.request.Name, compress.Clip(c.turn.cleanOutput(c.request.Arguments), longestArguments))
	}
	return nil, nil
}

func verboseCommand(_ context.Context, s *Session, call *commandCall) error {
	indexOf := func(name string) int {
		return slices.IndexFunc(progressLevels, func(l struct{ name, meaning string }) bool { return l.name == name })
	}
	p, next := stateOf[*progress](s), indexOf(call.args)
	p.mu.Lock()
	defer p.mu.Unlock()
	if call.args == "" {
		next = (indexOf(p.level) + 1) % len(progressLevels)
	} else if next < 0 {
		return errors.New("/verbose takes off, new, all or verbose. Alone, it moves to the next.")
	}
	p.level = progressLevels[next].name
	s.say("Tool progress is `%s`: %s.", p.level, progressLevels[next].meaning)
	return nil
}
