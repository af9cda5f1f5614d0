package agentcore

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"sync"

	"hermes-acp/agentcore/event"
	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/tools"
	"hermes-acp/agentcore/web"
)

func init() { declareFeature(80, openWeb) }

func openWeb(s *Session) part {
	var running sync.Map // card id to *call
	session := web.Session{
		Config: s.config, Consult: s.consultAuxiliary,
		Admit: func(ctx context.Context, asker tools.Call, u *url.URL) error {
			c, _ := running.Load(asker.ID)
			return c.(*call).authorizeVisit(ctx, u)
		},
	}
	all := []tools.Tool{session.SearchTool(), session.ExtractTool(), session.VisionTool(func(path string) string { return s.workspace.Abs(path) })}
	return part{
		state: session,
		tools: func() []tools.Tool {
			if session.CanSearch() {
				return all
			}
			return all[1:]
		},
		aroundCall: func(_ context.Context, c *call) (func(*tools.Result), error) {
			if set := c.card.tool.Toolset; set != "web" && set != "vision" && set != "browser" {
				return nil, nil
			}
			id := c.card.update(func(*event.ToolCall) {}).ID
			running.Store(id, c)
			return func(*tools.Result) { running.Delete(id) }, nil
		},
	}
}

// authorizeVisit has a further host approved while a call runs, on the call's own card.
func (c *call) authorizeVisit(ctx context.Context, u *url.URL) error {
	var own event.Card
	c.card.update(func(card *event.ToolCall) { own, card.Card = card.Card, web.Card("Go on to", u.String()) })
	defer c.card.update(func(card *event.ToolCall) { card.Card = own })
	visit := &call{turn: c.turn, card: c.card, action: &tools.Action{Effect: web.Visit(u)}}
	_, err := visit.authorize(ctx)
	return err
}

func (s *Session) consultAuxiliary(ctx context.Context, task string, message *llm.Message) (string, error) {
	model, err := s.auxiliaryModel(task)
	if err != nil {
		return "", err
	}
	message.Text = s.cleanOutput(message.Text)
	reply, err := model.Complete(ctx, &llm.Request{Messages: []*llm.Message{message}})
	if err != nil {
		return "", err
	}
	s.countSideUsage(reply.Usage)
	if strings.TrimSpace(reply.Message.Text) == "" {
		return "", errors.New("the model's answer was empty")
	}
	return reply.Message.Text, nil
}
