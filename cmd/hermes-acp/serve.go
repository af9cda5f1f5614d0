package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"

	"golang.org/x/term"

	"hermes-acp/acp"
	"hermes-acp/agentcore"
)

func serveACP(ctx context.Context, agent *agentcore.Agent, _ []string) error {
	if term.IsTerminal(int(os.Stdin.Fd())) {
		fmt.Fprintln(os.Stderr, "hermes-acp is waiting for an editor to speak ACP on standard input (Ctrl+C leaves).\n"+
			"To use it here, run hermes-acp chat, hermes-acp demo or hermes-acp --help.")
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	acp.Serve(ctx, agent, os.Stdin, takeStdout())
	return nil
}

// takeStdout reserves standard output for a protocol: stray prints go to standard error.
func takeStdout() *os.File {
	protocol := os.Stdout
	os.Stdout = os.Stderr
	return protocol
}
