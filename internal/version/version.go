// Package version says which program this is.
package version

const (
	// Name differs from upstream's "hermes-agent", whose ACP adapter is also
	// installed as hermes-acp. Editors check it.
	Name = "hermes-acp-go"
	// Title is the name that people see.
	Title = "Hermes"
)

// Number is set at link time in a release.
var Number = "0.1.0"
