package agentcore

import (
	"cmp"
	"context"
	"slices"

	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/tools"
)

// part is what one feature adds to one session. Every field is optional.
type part struct {
	// state is the feature's own, for [stateOf] to find.
	state any

	// tools is asked before each model call; its answer should rarely change.
	tools func() []tools.Tool
	// hidesTool withdraws a tool, whichever part offers it.
	hidesTool func(tools.Tool) bool
	// commands are those that come and go. Fixed ones use [declareCommand].
	commands func() []*command
	settings func() []setting
	// prompt is a section of the system prompt, asked for once.
	prompt func(*turn) string

	// restore rebuilds the part's state whenever the history is read from storage.
	restore func(transcript []*llm.Message)
	// beforeTurn returns notes for the model, which go ahead of the prompt.
	beforeTurn func(context.Context, *turn) []string
	// beforeRequest may change a request, or the history that it will be given.
	beforeRequest func(context.Context, *turn, *llm.Request) error
	// recover may remove the cause of a failed model call, which is then made again.
	recover func(context.Context, *turn, error) bool
	// aroundCall runs just before an approved call acts. Its error stops the
	// call, and the function that it returns, if any, runs just after.
	aroundCall func(context.Context, *call) (after func(*tools.Result), err error)
	// cleanOutput rewrites a tool's text before the model or the user sees it.
	cleanOutput func(string) string
	afterTurn   func(*turn)
	close       func()
}

type feature struct {
	rank int
	open func(*Session) part
}

var features []feature

// declareFeature adds a part to every session. Call it from init. Parts take
// their turns by rising rank, which fixes the order of tools and prompt sections.
func declareFeature(rank int, open func(*Session) part) {
	features = append(features, feature{rank, open})
	slices.SortStableFunc(features, func(a, b feature) int { return cmp.Compare(a.rank, b.rank) })
}

// fixedTools is the tools field of a part whose tools never change.
func fixedTools(list ...tools.Tool) func() []tools.Tool {
	return func() []tools.Tool { return list }
}

// stateOf returns the state of the session's part that has one of type T.
func stateOf[T any](s *Session) (state T) {
	for _, p := range s.parts {
		if state, ok := p.state.(T); ok {
			return state
		}
	}
	return state
}

func (s *Session) openParts() {
	for _, f := range features {
		s.parts = append(s.parts, f.open(s))
	}
}

func (s *Session) restoreParts(transcript []*llm.Message) {
	for _, p := range s.parts {
		if p.restore != nil {
			p.restore(transcript)
		}
	}
}

func (s *Session) cleanOutput(text string) string {
	for _, p := range s.parts {
		if p.cleanOutput != nil {
			text = p.cleanOutput(text)
		}
	}
	return text
}
