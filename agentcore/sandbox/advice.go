package sandbox

import (
	"slices"
	"strings"
)

// Limits tells the model what the sandbox is, and how to leave it.
const Limits = "Commands run in a sandbox: only the workspace and /tmp are writable, .git is read-only, credentials and .env files are hidden, " +
	"and there are no Unix sockets and no network. Each command has its own localhost and processes, so start a server and its client in one command. " +
	"If that blocks something needed, call terminal with outside_sandbox: true, which asks the user."

// Advice returns Limits if the sandbox may have blocked a command, and otherwise "".
// The output counts too, since a pipe or a later command can hide the exit code.
func Advice(exitCode int, output string) string {
	output = strings.ToLower(output)
	signs := []string{"read-only file system", "permission denied", "not permitted", "unreachable", "could not resolve", "name resolution", "connection refused"}
	if exitCode != 0 || slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(output, sign) }) {
		return Limits
	}
	return ""
}
