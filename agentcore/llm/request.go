package llm

import (
	"encoding/json"
	"time"
)

// Request is one call to a model.
type Request struct {
	// SessionID lets a provider route a session's requests to one cache.
	SessionID string
	System    string
	Tools     []ToolSpec
	Messages  []*Message
}

// ToolSpec is a tool as the model sees it.
type ToolSpec struct {
	Name        string
	Description string
	// Parameters is a JSON Schema.
	Parameters json.RawMessage
}

// Reply is a model's answer and what it cost.
type Reply struct {
	Message *Message
	Usage   Usage
}

// Usage counts the tokens of one call or the sum of many.
type Usage struct {
	// Input leaves out cached tokens; Output includes Reasoning.
	Input, CacheRead, CacheWrite, Output, Reasoning int
	// CostUSD is nil when the price is unknown.
	CostUSD *float64
	// Unpriced is set in a sum whose cost leaves out calls with an unknown price.
	Unpriced bool
}

// Context returns how much of the window one call filled.
func (u Usage) Context() int { return u.Input + u.CacheRead + u.CacheWrite + u.Output }

// Plus returns the sum of two counts. Its cost covers the calls with a known price.
func (u Usage) Plus(more Usage) Usage {
	unpriced := func(u Usage) bool { return u.Unpriced || u.CostUSD == nil && u.Context() > 0 }
	u.Unpriced = (u.CostUSD != nil || more.CostUSD != nil) && (unpriced(u) || unpriced(more))
	u.Input += more.Input
	u.CacheRead += more.CacheRead
	u.CacheWrite += more.CacheWrite
	u.Output += more.Output
	u.Reasoning += more.Reasoning
	if u.CostUSD == nil {
		u.CostUSD = more.CostUSD
	} else if more.CostUSD != nil {
		u.CostUSD = new(*u.CostUSD + *more.CostUSD)
	}
	return u
}

// Listener follows a reply as it streams, on the caller's goroutine.
type Listener interface {
	Text(delta string)
	Thought(delta string)
	// Call reports a tool call once its name is known. Index counts from 0 in the reply.
	Call(index int, name string)
	Arguments(index int, delta string)
	// Retry reports a wait before another attempt. Calls reported so far are void.
	Retry(cause error, wait time.Duration)
}
