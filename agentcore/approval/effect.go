// Package approval decides whether an action runs, asks or is refused.
package approval

// Effect is exactly what a tool call would do.
type Effect struct {
	Kind Kind
	// Paths are the absolute paths that a Read or an Edit touches.
	Paths []string
	// Command runs in Dir with the NAME=value pairs of Env.
	Command string
	Dir     string
	Env     []string
	// EnvChanged is true once an earlier command has changed the exports.
	EnvChanged bool
}

// Kind is the class of an Effect.
type Kind int

// The classes of effect. The zero value always asks.
const (
	Undeclared Kind = iota
	// Harmless touches nothing outside the session, like the task list.
	Harmless
	Read
	Edit
	Command
)
