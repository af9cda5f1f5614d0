package agentcore

import (
	"context"
	"errors"

	"hermes-acp/agentcore/event"
	"hermes-acp/agentcore/workspace"
)

// Frontend is where a session meets its user.
type Frontend interface {
	// Show is called for one event at a time, in order. It may block.
	Show(event.Event)
	// Ask waits for the user's answer, or until the context ends. It returns
	// [context.Canceled] if the user dismissed the question.
	Ask(context.Context, event.Approval) (event.Answer, error)
	workspace.Buffers
}

// Questioner is a front end that can put a question in words to its user.
type Questioner interface {
	// CanAskQuestions is false if the editor behind it cannot draw one.
	CanAskQuestions() bool
	// AskQuestion returns "" if the user declined to answer.
	AskQuestion(context.Context, event.Question) (string, error)
}

// SaveWaiter is a front end whose editor does not save the agent's edits.
type SaveWaiter interface {
	// AwaitSave returns once the user has saved them, or chosen to run the command anyway.
	AwaitSave(ctx context.Context, command string)
}

// NoBuffers is embedded by a front end that has no editor behind it.
type NoBuffers struct{}

// ReadBuffer implements [workspace.Buffers].
func (NoBuffers) ReadBuffer(context.Context, string) (string, error) {
	return "", errors.ErrUnsupported
}

// WriteBuffer implements [workspace.Buffers].
func (NoBuffers) WriteBuffer(context.Context, string, string) error { return errors.ErrUnsupported }
