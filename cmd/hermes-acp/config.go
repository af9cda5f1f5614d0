package main

import (
	"context"

	"github.com/spf13/cobra"

	"hermes-acp/agentcore/config"
	"hermes-acp/cli"
)

func init() {
	var force bool
	show := func(_ context.Context, home config.Home, _ []string) error { return cli.ShowConfig(home) }
	get := homeCommand("get KEY", "Print the value in force", cobra.ExactArgs(1),
		func(_ context.Context, home config.Home, args []string) error { return cli.GetConfig(home, args[0]) })
	set := homeCommand("set KEY VALUE", "Save a setting; UPPER_SNAKE names go to .env", cobra.ExactArgs(2),
		func(_ context.Context, home config.Home, args []string) error {
			return cli.SetConfig(home, args[0], args[1], force)
		})
	set.Flags().BoolVar(&force, "force", false, "save a key that looks mistaken")
	unset := homeCommand("unset KEY", "Remove a setting", cobra.ExactArgs(1),
		func(_ context.Context, home config.Home, args []string) error { return cli.UnsetConfig(home, args[0]) })
	get.ValidArgsFunction, set.ValidArgsFunction, unset.ValidArgsFunction = completeKeys, completeKeys, completeKeys

	cmd := homeCommand("config", "Show and change settings", cobra.NoArgs, show)
	cmd.AddCommand(get, set, unset,
		homeCommand("show", "Print the settings, with secrets masked", cobra.NoArgs, show),
		homeCommand("edit", "Open config.yaml in your editor", cobra.NoArgs,
			func(ctx context.Context, home config.Home, _ []string) error { return cli.EditConfig(ctx, home) }),
		homeCommand("check", "Look for mistakes in the settings", cobra.NoArgs,
			func(_ context.Context, home config.Home, _ []string) error { return cli.CheckConfig(home) }),
		homeCommand("migrate", "Move older keys to today's, and ask for a missing model", cobra.NoArgs,
			func(ctx context.Context, home config.Home, _ []string) error { return cli.MigrateConfig(ctx, home) }),
	)
	root.AddCommand(cmd)
}

func completeKeys(_ *cobra.Command, args []string, _ string) (keys []string, _ cobra.ShellCompDirective) {
	if len(args) == 0 {
		for _, key := range config.Keys() {
			keys = append(keys, cobra.CompletionWithDesc(key.Path, key.Doc))
		}
	}
	return keys, cobra.ShellCompDirectiveNoFileComp
}
