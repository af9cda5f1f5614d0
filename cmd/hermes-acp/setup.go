package main

import (
	"context"

	"github.com/spf13/cobra"

	"hermes-acp/agentcore/config"
	"hermes-acp/cli"
)

func init() {
	var opts cli.SetupOptions
	chooseModel := func(ctx context.Context, home config.Home, _ []string) error { return cli.SetupModel(ctx, home, opts) }
	cmd := homeCommand("setup", "Choose a model and connect an editor", cobra.NoArgs,
		func(ctx context.Context, home config.Home, args []string) error {
			if err := chooseModel(ctx, home, args); err != nil {
				return err
			}
			return cli.ShowEditors()
		})
	cmd.AddCommand(
		homeCommand("model", "Choose a provider, its key and a model", cobra.NoArgs, chooseModel),
		homeCommand("editors", "Print the settings for each editor", cobra.NoArgs,
			func(context.Context, config.Home, []string) error { return cli.ShowEditors() }),
	)
	flags := cmd.PersistentFlags()
	flags.BoolVar(&opts.Portal, "portal", false, "sign in to Nous Portal in a browser")
	flags.StringVar(&opts.Provider, "provider", "", "the provider; with this, nothing is asked")
	flags.StringVar(&opts.Model, "model", "", "the model, if not the provider's default")
	flags.StringVar(&opts.BaseURL, "base-url", "", "the address of a server of your own")
	flags.BoolVar(&opts.KeyFromStdin, "key-stdin", false, "read the API key from standard input")
	flags.BoolVar(&opts.NoTest, "no-test", false, "save without a test call")
	root.AddCommand(cmd)
}
