package main

import (
	"context"

	"github.com/spf13/cobra"

	"hermes-acp/agentcore/config"
	"hermes-acp/cli"
)

func init() {
	var offline bool
	cmd := homeCommand("doctor", "Check the settings, model, history and installation", cobra.NoArgs,
		func(ctx context.Context, home config.Home, _ []string) error { return cli.Doctor(ctx, home, offline) })
	cmd.Flags().BoolVar(&offline, "offline", false, "make no test call to the model")
	root.AddCommand(cmd)
}
