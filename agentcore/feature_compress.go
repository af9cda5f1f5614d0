package agentcore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"hermes-acp/agentcore/compress"
	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/provider"
	"hermes-acp/agentcore/tools/todo"
)

var errTooShortToCompress = errors.New("The conversation is too short to compress.")

func init() {
	declareFeature(190, func(*Session) part {
		c := &compressor{}
		return part{beforeRequest: c.whenOverLimit, recover: c.whenRefused, afterTurn: func(*turn) { *c = compressor{} }}
	})
	declareCommand(command{
		name: "compress", aliases: []string{"compact"}, hint: "[what to keep in focus]",
		description: "Summarise the middle of the conversation to free up context",
		run:         compressCommand,
	})
}

// compressor decides when a turn compresses by itself.
type compressor struct {
	// failed keeps a broken summary model from delaying every step of the turn.
	failed bool
	// retried is the last message of the history that a refusal was answered with.
	retried *llm.Message
}

func (c *compressor) whenOverLimit(ctx context.Context, t *turn, request *llm.Request) error {
	model, err := t.model()
	if err != nil {
		return err
	}
	limit := compress.Limit(t.config(), model.ContextLength)
	if c.failed || limit == 0 || !compress.Automatic.Get(t.config()) || t.contextTokens(request) < limit {
		return nil
	}
	// A small gain is not worth a model call and the provider's cache.
	if compress.NewPlan(t.config(), t.history.messages, limit).Gain >= limit/10 {
		c.run(ctx, t, limit, "The conversation is getting long")
	}
	return ctx.Err()
}

func (c *compressor) whenRefused(ctx context.Context, t *turn, cause error) bool {
	last := func() *llm.Message { return t.history.messages[len(t.history.messages)-1] }
	if !provider.IsContextTooLong(cause) || !compress.Automatic.Get(t.config()) || c.retried == last() {
		return false
	}
	room := compress.Tokens(t.history.messages...)
	if model, err := t.model(); err == nil {
		room = min(room, cmp.Or(compress.Limit(t.config(), model.ContextLength), room))
	}
	if compress.NewPlan(t.config(), t.history.messages, room).Gain <= 0 || !c.run(ctx, t, room, "The conversation is too long for the model") {
		return false
	}
	c.retried = last()
	return true
}

func (c *compressor) run(ctx context.Context, t *turn, room int, why string) bool {
	t.inform("%s, so earlier messages are being summarised. They stay in the history.", why)
	err := t.compressHistory(ctx, room, "")
	if c.failed = err != nil; c.failed && ctx.Err() == nil {
		t.warn("%v", err)
	}
	return !c.failed
}

// contextTokens is the size of the next request: the provider's last count and
// what has been added since, or else an estimate.
func (s *Session) contextTokens(request *llm.Request) int {
	s.mu.Lock()
	counted := s.contextUsed
	s.mu.Unlock()
	if counted == 0 {
		return fixedTokens(request) + compress.Tokens(s.history.messages...)
	}
	for _, m := range slices.Backward(s.history.messages) {
		if m.Role == llm.Assistant {
			break
		}
		counted += compress.Tokens(m)
	}
	return counted
}

// fixedTokens estimates the part of a request that no compression shrinks.
func fixedTokens(request *llm.Request) int {
	bytes := len(request.System)
	for _, tool := range request.Tools {
		bytes += len(tool.Name) + len(tool.Description) + len(tool.Parameters)
	}
	return bytes / compress.BytesPerToken
}

func compressCommand(ctx context.Context, s *Session, call *commandCall) error {
	model, err := s.model()
	if err != nil {
		return err
	}
	before := s.history.messages
	if err := s.compressHistory(ctx, compress.Limit(s.config(), model.ContextLength), call.args); err != nil {
		return err
	}
	s.say("Compressed %s (about %d tokens) to %d (about %d). The originals stay in the history, and `/rollback` still reaches them.",
		count(len(before), "message"), compress.Tokens(before...), len(s.history.messages), compress.Tokens(s.history.messages...))
	return nil
}

// compressHistory changes nothing unless it succeeds.
func (s *Session) compressHistory(ctx context.Context, room int, focus string) (err error) {
	defer func() {
		if err != nil && !errors.Is(err, errTooShortToCompress) {
			err = fmt.Errorf("The conversation was not compressed, and is unchanged: %w", err)
		}
	}()
	db, err := s.history.database(ctx)
	if err != nil || !s.history.stored.Load() {
		return cmp.Or(err, errTooShortToCompress)
	}
	// The stored rows, not the mended ones: the transcript knows copies by their originals.
	stored, err := db.Load(ctx, s.id)
	if err != nil {
		return err
	}
	plan := compress.NewPlan(s.config(), stored.History, room)
	if plan.Gain <= 0 {
		return errTooShortToCompress
	}
	model, err := s.auxiliaryModel("compression")
	if err != nil {
		return err
	}
	summary, usage, err := plan.Summarize(ctx, model, focus)
	s.countSideUsage(usage)
	if err != nil {
		return err
	}
	shorter := plan.Assemble(s.cleanOutput(summary), todo.Outline(stored.Transcript))
	if compress.Tokens(shorter...) >= compress.Tokens(stored.History...) {
		return errTooShortToCompress
	}
	return s.history.compact(ctx, db, stored.Head, shorter)
}

func (s *Session) auxiliaryModel(task string) (*provider.Model, error) {
	main, err := s.model()
	if err != nil {
		return nil, err
	}
	return provider.Auxiliary(s.config(), task, main)
}

// countSideUsage adds the cost of a call that is no part of the conversation.
func (s *Session) countSideUsage(usage llm.Usage) {
	if usage.Context() == 0 {
		return
	}
	s.mu.Lock()
	s.usage = s.usage.Plus(usage)
	s.mu.Unlock()
	s.history.storeUsage(usage)
}
