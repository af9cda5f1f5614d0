package agentcore

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"

	"hermes-acp/agentcore/browser"
	"hermes-acp/agentcore/tools"
	"hermes-acp/agentcore/web"
)

func init() {
	declareFeature(81, func(s *Session) part {
		b := browser.New(stateOf[web.Session](s), s.shell)
		all := sync.OnceValue(b.Tools)
		return part{state: b, close: b.Close, tools: func() []tools.Tool {
			if !b.Available() {
				return nil
			}
			return all()
		}}
	})
	declareCommand(command{
		name: "browser", hint: "[status | connect [ADDRESS] | disconnect]",
		description: "Show the browser in use, or connect to one that you started",
		run:         runBrowserCommand,
	})
}

func runBrowserCommand(ctx context.Context, s *Session, call *commandCall) error {
	b := stateOf[*browser.Browser](s)
	switch verb, address, _ := strings.Cut(strings.TrimSpace(call.args), " "); verb {
	case "", "status":
	case "connect":
		if err := b.Connect(ctx, cmp.Or(strings.TrimSpace(address), browser.DefaultAddress)); err != nil {
			return err
		}
	case "disconnect":
		b.Close()
	default:
		return errors.New("Use /browser status, /browser connect [ADDRESS] or /browser disconnect.")
	}
	s.say("%s", b.Status())
	return nil
}
