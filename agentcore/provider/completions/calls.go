package completions

import (
	"encoding/json"
	"slices"
	"strings"

	"hermes-acp/agentcore/provider/wire"
)

// calls assembles tool calls. Servers repeat, omit and advance indexes and ids
// in every combination, so neither can be trusted alone.
type calls struct {
	byIndex map[int]*wire.DraftCall
	// open took the last fragment.
	open *wire.DraftCall
}

func (c *calls) add(d *wire.Draft, f *fragment) (err error) {
	call := c.continued(d, f)
	if call == nil {
		if f.ID == "" && f.Function.Name == "" && f.Function.Arguments == "" {
			return nil
		}
		if call, err = d.NewCall(); err != nil {
			return err
		}
	}
	c.open = call
	if f.Index != nil {
		if c.byIndex == nil {
			c.byIndex = map[int]*wire.DraftCall{}
		}
		c.byIndex[*f.Index] = call
	}
	if f.ExtraContent != nil {
		call.Extra = map[string]json.RawMessage{extraContentKey: *f.ExtraContent}
	}
	d.Extend(call, f.ID, f.Function.Name, string(f.Function.Arguments))
	return nil
}

// continued returns the call that a fragment belongs to, or nil for a new one.
func (c *calls) continued(d *wire.Draft, f *fragment) *wire.DraftCall {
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
	case f.ID != "" && call.ID != "" && f.ID != call.ID:
		if known := slices.IndexFunc(d.Calls, func(other *wire.DraftCall) bool { return other.ID == f.ID }); known >= 0 {
			call = d.Calls[known]
		} else if named || newIndex {
			return nil
		}
	}
	if named && call.Name != "" && isFollowedBy(call, f) {
		return nil
	}
	return call
}

// isFollowedBy tells a second call with no id of its own from a server that
// repeats the name in every fragment.
func isFollowedBy(call *wire.DraftCall, f *fragment) bool {
	if f.Function.Name != call.Name {
		return true
	}
	startsObject := strings.HasPrefix(string(f.Function.Arguments), "{")
	sofar := strings.TrimSpace(call.Arguments())
	return startsObject && strings.HasSuffix(sofar, "}") && json.Valid([]byte(sofar))
}
