package completions

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"hermes-acp/agentcore/llm"
)

const maxCalls = 1024

// calls assembles tool calls. Servers repeat, omit and advance indexes and ids
// in every combination, so neither can be trusted alone.
type calls struct {
	list    []*pendingCall
	byIndex map[int]*pendingCall
	// open took the last fragment.
	open *pendingCall
}

type pendingCall struct {
	position  int
	id, name  string
	arguments strings.Builder
	extra     map[string]json.RawMessage
}

func (c *calls) add(f *fragment, listener llm.Listener) error {
	call := c.continued(f)
	if call == nil {
		if f.ID == "" && f.Function.Name == "" && f.Function.Arguments == "" {
			return nil
		}
		if len(c.list) == maxCalls {
			return fmt.Errorf("sent more than %d tool calls in one reply", maxCalls)
		}
		call = &pendingCall{position: len(c.list)}
		c.list = append(c.list, call)
	}
	c.open = call
	if f.Index != nil {
		if c.byIndex == nil {
			c.byIndex = map[int]*pendingCall{}
		}
		c.byIndex[*f.Index] = call
	}
	call.take(f, listener)
	return nil
}

// continued returns the call that a fragment belongs to, or nil for a new one.
func (c *calls) continued(f *fragment) *pendingCall {
	call, newIndex := c.open, false
	if f.Index != nil {
		if known := c.byIndex[*f.Index]; known != nil {
			call = known
		} else {
			newIndex = true
		}
	}
	named := f.Function.Name != ""
	switch {
	case call == nil, newIndex && named:
		return nil
	case f.ID != "" && call.id != "" && f.ID != call.id:
		if known := c.withID(f.ID); known != nil {
			call = known
		} else if named || newIndex {
			return nil
		}
	}
	if named && call.name != "" && call.isFollowedBy(f) {
		return nil
	}
	return call
}

func (c *calls) withID(id string) *pendingCall {
	if i := slices.IndexFunc(c.list, func(call *pendingCall) bool { return call.id == id }); i >= 0 {
		return c.list[i]
	}
	return nil
}

// isFollowedBy tells a second call with no id of its own from a server that
// repeats the name in every fragment.
func (p *pendingCall) isFollowedBy(f *fragment) bool {
	if f.Function.Name != p.name {
		return true
	}
	startsObject := strings.HasPrefix(string(f.Function.Arguments), "{")
	sofar := strings.TrimSpace(p.arguments.String())
	return startsObject && strings.HasSuffix(sofar, "}") && json.Valid([]byte(sofar))
}

func (p *pendingCall) take(f *fragment, listener llm.Listener) {
	if p.id == "" {
		p.id = f.ID
	}
	if f.ExtraContent != nil {
		p.extra = map[string]json.RawMessage{extraContentKey: *f.ExtraContent}
	}
	unreported := string(f.Function.Arguments)
	p.arguments.WriteString(unreported)
	if p.name == "" && f.Function.Name != "" {
		p.name, unreported = f.Function.Name, p.arguments.String()
		listener.Call(p.position, p.name)
	}
	if p.name != "" && unreported != "" {
		listener.Arguments(p.position, unreported)
	}
}

// finished returns the calls, each with a name and an id of its own.
func (c *calls) finished() []llm.ToolCall {
	var result []llm.ToolCall
	taken := map[string]bool{"": true}
	for _, call := range c.list {
		if taken[call.id] {
			call.id = "call_" + rand.Text()
		}
		taken[call.id] = true
		if call.name == "" {
			call.name = "unnamed" // an empty name would fail every later request
		}
		result = append(result, llm.ToolCall{ID: call.id, Name: call.name, Arguments: call.arguments.String(), Extra: call.extra})
	}
	return result
}
