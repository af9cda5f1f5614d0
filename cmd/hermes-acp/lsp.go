package main

import (
	"context"
	"os"
	"os/signal"

	"github.com/spf13/cobra"

	"hermes-acp/agentcore"
	"hermes-acp/lsp"
)

func init() {
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Speak the Language Server Protocol on standard input and output",
		Args:  cobra.NoArgs,
		RunE: withAgent(func(ctx context.Context, agent *agentcore.Agent, _ []string) error {
			ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
			defer stop()
			return lsp.Serve(ctx, agent, os.Stdin, takeStdout())
		}),
	}
	cmd.Flags().Bool("stdio", true, "accepted because some editors add it; there is no other transport")
	root.AddCommand(cmd)
}
