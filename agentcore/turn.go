package agentcore

import (
	"context"
	"fmt"
	"strings"

	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/event"
	"hermes-acp/agentcore/llm"
	"hermes-acp/checkpoints"
)

var (
	maxTurns       = config.Declare("agent.max_turns", 90, "Model calls that one prompt may take.")
	maxTurnsAtRoot = config.Declare("max_turns", 90, "Older name of `agent.max_turns`.")
)

// turn is the work on one prompt: model calls and tool calls by turns.
type turn struct {
	*Session
	prompt *llm.Message
	// position is the number of turns before this one.
	position int
	tools    toolbox
	repeats  repeatGuard
	// checkpoint is made by the first call that may write.
	checkpoint *checkpoints.Recorder
	// cancel ends the turn from within, when the user dismisses a question.
	cancel context.CancelFunc
}

func (s *Session) runTurn(ctx context.Context, message *llm.Message) (StopReason, error) {
	if strings.TrimSpace(message.Text) == "" && len(message.Images) == 0 {
		return Finished, fmt.Errorf("%w: the prompt is empty", ErrBadRequest)
	}
	cfg, err := s.agent.source.Current()
	if err != nil {
		return Finished, err
	}
	s.snapshot.Store(cfg)
	if _, err := s.model(); err != nil {
		return Finished, err
	}
	release, err := s.history.lease(ctx)
	if err != nil {
		return Finished, err
	}
	defer release()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	t := &turn{Session: s, prompt: message, position: len(s.history.prompts), tools: s.toolbox(), cancel: cancel}
	t.begin(ctx)
	defer t.end()
	return t.loop(ctx, t.stepLimit())
}

func (t *turn) begin(ctx context.Context) {
	t.policy.NewTurn()
	if open := unanswered(t.history.messages); len(open) > 0 {
		t.history.add(nil, interrupted(open)...)
	}
	delivered := t.attachNotes(ctx)
	t.history.add(nil, t.prompt)
	delivered()
	t.sharePrompts()
	t.show(event.TurnStarted(turnID(t.id, t.position, t.prompt)))
}

func (t *turn) end() {
	for _, p := range t.parts {
		if p.afterTurn != nil {
			p.afterTurn(t)
		}
	}
}

func (t *turn) loop(ctx context.Context, limit int) (StopReason, error) {
	for range limit {
		reply, calls, err := t.askModel(ctx)
		if err != nil {
			return Finished, err
		}
		if len(calls) == 0 {
			return t.finish(reply), nil
		}
		t.runCalls(ctx, calls)
		if err := ctx.Err(); err != nil {
			return Cancelled, err
		}
		if t.repeats.stuck {
			t.warn("Stopped: the model kept repeating a call that fails. Tell it what to try instead.")
			return StepLimit, nil
		}
	}
	t.warn("Stopped after %s, the limit set by agent.max_turns. Say \"continue\" to go on.", count(limit, "model call"))
	return StepLimit, nil
}

func (t *turn) stepLimit() int {
	key := maxTurns
	if !key.IsSet(t.config()) {
		key = maxTurnsAtRoot
	}
	return max(1, key.Get(t.config()))
}

func (t *turn) finish(reply *llm.Message) StopReason {
	switch reply.FinishReason {
	case llm.FinishLength:
		return OutputLimit
	case llm.FinishRefusal:
		return Refused
	}
	return Finished
}
