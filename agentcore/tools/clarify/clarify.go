// Package clarify is the tool with which the model asks the user a question.
package clarify

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"hermes-acp/agentcore/approval"
	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/event"
	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/tools"
)

var timeout = config.Declare("agent.clarify_timeout", 3600, "Seconds that the model waits for the answer to a question. 0 is no limit.")

const maxChoices = 4

type arguments struct {
	Question string
	Choices  []string
}

type result struct {
	Question string `json:"question"`
	Response string `json:"user_response"`
}

// Ask puts a question to the user, and returns "" if they decline to answer.
type Ask func(context.Context, event.Question) (string, error)

// Tool returns the clarify tool.
func Tool(ask Ask, cfg func() *config.Config) tools.Tool {
	return tools.Tool{
		ToolSpec: llm.ToolSpec{
			Name: "clarify", Description: "Ask the user one question and wait for the answer, when a wrong guess would be costly.",
			Parameters: json.RawMessage(`{"type":"object","properties":{"question":{"type":"string"},` +
				`"choices":{"type":"array","items":{"type":"string"},"maxItems":4}},"required":["question"]}`),
		},
		Toolset: "clarify", Kind: event.KindThink,
		Describe: func(draft tools.Draft) event.Card {
			return event.Card{Title: "Ask: " + strings.Join(strings.Fields(draft.String("question")), " ")}
		},
		Prepare: tools.Typed(func(_ context.Context, args arguments) (*tools.Action, error) {
			if strings.TrimSpace(args.Question) == "" || len(args.Choices) > maxChoices {
				return nil, fmt.Errorf("Give a question, and at most %d choices.", maxChoices)
			}
			return &tools.Action{Effect: approval.Effect{Kind: approval.Harmless}, Run: func(ctx context.Context, call tools.Call) (tools.Result, error) {
				return await(ctx, ask, event.Question{CallID: call.ID, Text: args.Question, Choices: args.Choices}, timeout.Get(cfg()))
			}}, nil
		}),
		Present: func(stored string) string { return tools.ParseDraft(stored).String("user_response") },
	}
}

func await(ctx context.Context, ask Ask, question event.Question, seconds int) (tools.Result, error) {
	if seconds > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Duration(seconds)*time.Second)
		defer cancel()
	}
	answer, err := ask(ctx, question)
	if errors.Is(err, context.DeadlineExceeded) || err == nil && answer == "" {
		err = errors.New("The user did not answer. Take the safest sensible course, and say what you assumed.")
	}
	if err != nil {
		return tools.Result{}, err
	}
	return tools.Result{Value: result{question.Text, answer}}, nil
}
