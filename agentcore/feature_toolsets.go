package agentcore

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"hermes-acp/agentcore/approval"
	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/event"
	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/tools"
)

var disabledToolsets = config.Declare("agent.disabled_toolsets", []string(nil), "Toolsets that the model never gets. `/toolsets` lists their names.")

const toolsetLoader = "load_toolset"

func init() { declareFeature(99, openToolChoices) }

func openToolChoices(s *Session) part {
	c := &toolChoices{session: s, off: map[string]bool{}}
	return part{state: c, tools: c.loader, hidesTool: c.hides, restore: c.restore, beforeRequest: c.addLoaded}
}

// toolChoices is which tools the user has turned off, and which toolsets the model has loaded.
type toolChoices struct {
	session *Session

	mu  sync.Mutex
	off map[string]bool
	// loaded is in the order of loading, so that requests only grow at the end.
	loaded []string
}

// all returns the other parts' tools, hidden ones too.
func (c *toolChoices) all() (box toolbox) {
	for _, p := range c.session.parts {
		if p.tools != nil && p.state != c {
			box = append(box, p.tools()...)
		}
	}
	return box
}

func (c *toolChoices) barred(tool tools.Tool) bool {
	return slices.Contains(disabledToolsets.Get(c.session.config()), tool.Toolset)
}

func (c *toolChoices) hides(tool tools.Tool) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.off[tool.Name] || c.barred(tool)
}

func (c *toolChoices) turnOff(name string, off bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.off[name] = off
}

func (c *toolChoices) load(toolset string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !slices.Contains(c.loaded, toolset) {
		c.loaded = append(c.loaded, toolset)
	}
}

func (c *toolChoices) restore(transcript []*llm.Message) {
	for _, m := range transcript {
		var result struct{ Loaded string }
		if m.ToolName == toolsetLoader && json.Unmarshal([]byte(m.Text), &result) == nil && result.Loaded != "" {
			c.load(result.Loaded)
		}
	}
}

func (c *toolChoices) loadedSpecs(box toolbox) (specs []llm.ToolSpec) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, toolset := range c.loaded {
		for _, tool := range box {
			if tool.OnDemand && tool.Toolset == toolset {
				specs = append(specs, tool.ToolSpec)
			}
		}
	}
	return specs
}

func (c *toolChoices) offered(box toolbox) []llm.ToolSpec {
	return append(box.specs(), c.loadedSpecs(box)...)
}

func (c *toolChoices) addLoaded(_ context.Context, t *turn, request *llm.Request) error {
	request.Tools = append(request.Tools, c.loadedSpecs(t.tools)...)
	return nil
}

// loader returns the tool that loads a toolset, if any is on demand.
func (c *toolChoices) loader() []tools.Tool {
	sets, members := groupByToolset(slices.DeleteFunc(c.all(), func(tool tools.Tool) bool {
		return !tool.OnDemand || slices.ContainsFunc(c.session.parts, func(p part) bool { return p.hidesTool != nil && p.hidesTool(tool) })
	}))
	if len(sets) == 0 {
		return nil
	}
	described := make([]string, len(sets))
	for i, set := range sets {
		const named = 4
		names := toolNames(members[set])
		if len(names) > named {
			names = append(names[:named], "…")
		}
		described[i] = set + " (" + strings.Join(names, ", ") + ")"
	}
	return []tools.Tool{{
		ToolSpec: llm.ToolSpec{
			Name: toolsetLoader, Description: "Get more tools. Toolsets: " + strings.Join(described, "; "),
			Parameters: json.RawMessage(`{"type":"object","properties":{"name":{"type":"string"}},"required":["name"]}`),
		},
		Kind:     event.KindOther,
		Describe: func(d tools.Draft) event.Card { return event.Card{Title: "Load tools: " + d.String("name")} },
		Prepare: tools.Typed(func(_ context.Context, args struct{ Name string }) (*tools.Action, error) {
			if members[args.Name] == nil {
				return nil, fmt.Errorf("There is no toolset %q to load. Choose from: %s.", args.Name, strings.Join(sets, ", "))
			}
			return &tools.Action{Effect: approval.Effect{Kind: approval.Harmless}, Run: func(context.Context, tools.Call) (tools.Result, error) {
				c.load(args.Name)
				return tools.Result{Value: map[string]any{"loaded": args.Name, "tools": toolNames(members[args.Name])}}, nil
			}}, nil
		}),
	}}
}

func groupByToolset(box toolbox) (sets []string, members map[string]toolbox) {
	members = map[string]toolbox{}
	for _, tool := range box {
		if members[tool.Toolset] == nil {
			sets = append(sets, tool.Toolset)
		}
		members[tool.Toolset] = append(members[tool.Toolset], tool)
	}
	return sets, members
}

func toolNames(box toolbox) []string {
	names := make([]string, len(box))
	for i, tool := range box {
		names[i] = tool.Name
	}
	return names
}
