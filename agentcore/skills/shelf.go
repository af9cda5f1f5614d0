package skills

import (
	"slices"
	"sync"

	"hermes-acp/agentcore/config"
)

var nudgeInterval = config.Declare("skills.creation_nudge_interval", 10, "Tool calls in one turn after which the agent may offer to save a skill. 0 is never.")

// Shelf is one session's skills. It is safe for concurrent use.
type Shelf struct {
	Config func() *config.Config
	// Platform is "acp" or "cli".
	Platform, SessionID string
	// Changed is called when a later scan finds other skills than the last did.
	Changed func()

	mu      sync.Mutex
	catalog *Catalog
	// calls counts this turn's tool calls. The offer is made once a session.
	calls   int
	offered bool
}

// Catalog returns the enabled skills as of the last scan, making the first if need be.
func (s *Shelf) Catalog() Catalog {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.catalog == nil {
		s.scan()
	}
	return *s.catalog
}

// Refresh returns the enabled skills as they are now.
func (s *Shelf) Refresh() Catalog {
	s.mu.Lock()
	before := s.catalog
	now := s.scan()
	s.mu.Unlock()
	same := func(a, b Skill) bool { return a.Name == b.Name && a.Description == b.Description }
	if before != nil && !slices.EqualFunc(before.Skills, now.Skills, same) {
		s.Changed()
	}
	return now
}

func (s *Shelf) scan() Catalog {
	cfg := s.Config()
	s.catalog = new(Scan(cfg).Enabled(cfg, s.Platform))
	return *s.catalog
}

// CountCall notes a tool call, and returns a note for the model once the work has become hard.
func (s *Shelf) CountCall() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.calls++; s.offered || s.calls != nudgeInterval.Get(s.Config()) {
		return nil
	}
	s.offered = true
	return []string{"This task has taken many steps. Finish it; then, if the method is worth reusing and no skill covers it, offer in one sentence to save it as a skill."}
}

// EndTurn starts the count of calls again.
func (s *Shelf) EndTurn() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls = 0
}
