package chat

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"hermes-acp/agentcore"
	"hermes-acp/agentcore/event"
)

// Ask implements [agentcore.Frontend].
func (c *Console) Ask(ctx context.Context, question event.Approval) (event.Answer, error) {
	if c.Input == nil {
		return event.Answer{}, event.ErrNobodyToAsk
	}
	c.showQuestion(question)
	for {
		typed, err := c.Input.Line(ctx, c.Activity, "Allow? [y/n or a number] ")
		if err != nil {
			return event.Answer{}, err
		}
		word, reason, _ := strings.Cut(strings.TrimSpace(typed), " ")
		number, _ := strconv.Atoi(word)
		switch word = strings.ToLower(word); {
		case word == "y" || word == "yes":
			return event.Answer{OptionID: agentcore.AllowOption}, nil
		case word == "n" || word == "no":
			return event.Answer{OptionID: agentcore.DenyOption, Reason: reason}, nil
		case number >= 1 && number <= len(question.Options):
			return event.Answer{OptionID: question.Options[number-1].ID, Reason: reason}, nil
		}
	}
}

func (c *Console) showQuestion(question event.Approval) {
	c.mu.Lock()
	defer c.mu.Unlock()
	// A call that asks again has a new diff.
	delete(c.introduced, question.Call.ID)
	c.introduce(question.Call)
	if question.Reason != "" {
		c.line(yellow, "  "+question.Reason)
	}
	for i, option := range question.Options {
		c.line(plain, fmt.Sprintf("  %d. %s", i+1, option.Label))
	}
}
