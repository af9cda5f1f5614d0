package responses

import (
	"slices"
	"strings"

	"hermes-acp/agentcore/provider/wire"
)

// calls assembles tool calls. Some servers give no index, and some a new item
// id in every event.
type calls []*pendingCall

type pendingCall struct {
	*wire.DraftCall
	itemID string
	index  *int
	done   bool
}

func (c *calls) take(d *wire.Draft, added *item, index *int) error {
	call, err := d.NewCall()
	if err == nil {
		*c = append(*c, &pendingCall{DraftCall: call, itemID: added.ID, index: index})
		d.Extend(call, added.CallID, added.Name, "")
	}
	return err
}

// extend adds a fragment to the call that it names, or else to the newest.
func (c calls) extend(d *wire.Draft, e *event) {
	for _, matches := range []func(*pendingCall) bool{
		func(p *pendingCall) bool { return e.ItemID != "" && p.itemID == e.ItemID },
		func(p *pendingCall) bool { return e.Index != nil && p.index != nil && *p.index == *e.Index },
		func(*pendingCall) bool { return true },
	} {
		for _, call := range slices.Backward(c) {
			if matches(call) {
				d.Extend(call.DraftCall, "", "", e.Delta)
				return
			}
		}
	}
}

// finish adds what a finished item has beyond its fragments, which may be all of it.
func (c *calls) finish(d *wire.Draft, done *item) error {
	at := slices.IndexFunc(*c, func(p *pendingCall) bool { return !p.done && (p.ID == done.CallID || p.ID == "") })
	if at < 0 {
		if err := c.take(d, done, nil); err != nil {
			return err
		}
		at = len(*c) - 1
	}
	call := (*c)[at]
	call.done = true
	if rest, agrees := strings.CutPrefix(done.Arguments, call.Arguments()); agrees {
		d.Extend(call.DraftCall, done.CallID, done.Name, rest)
	}
	return nil
}
