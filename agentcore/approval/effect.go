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
	// Sandboxed is true for a Command or a Program that will be confined.
	Sandboxed bool
	// Remote completes "it runs …" for one that runs on a host or in a container.
	Remote string
	// Subject names the MCP tool of a Program, or the host of a Network effect.
	// A rule can be granted for it, and for nothing without one.
	Subject string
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
	// Program runs something whose effect cannot be judged: code, or an MCP tool.
	Program
	// Network sends a request to a host that the model chose.
	Network
	// Schedule changes the jobs that run unattended.
	Schedule
	// Keep writes the agent's own memory or skills.
	Keep
)
