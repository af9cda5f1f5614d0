package agentcore

import (
	"cmp"
	"slices"

	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/tools"
)

// part is what one feature adds to one session. Every field is optional.
type part struct {
	// tools is asked before each turn; its answer should rarely change.
	tools    func() []tools.Tool
	commands func() []*command
	// restore rebuilds the part's state whenever the history is read from storage.
	restore func(transcript []*llm.Message)
	close   func()
}

type feature struct {
	rank int
	open func(*Session) part
}

var features []feature

// declareFeature adds a part to every session. Call it from init. Parts take
// their turns by rising rank, which fixes the order of the tools.
func declareFeature(rank int, open func(*Session) part) {
	features = append(features, feature{rank, open})
	slices.SortStableFunc(features, func(a, b feature) int { return cmp.Compare(a.rank, b.rank) })
}

// fixedTools is the tools field of a part whose tools never change.
func fixedTools(list ...tools.Tool) func() []tools.Tool {
	return func() []tools.Tool { return list }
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
