package main

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/spf13/cobra"

	"hermes-acp/agentcore/config"
	"hermes-acp/internal/filelimit"
	"hermes-acp/internal/logfile"
)

func init() {
	root.PersistentPreRun = func(cmd *cobra.Command, _ []string) {
		if home, err := findHome(cmd); err == nil { // The command reports a bad home itself.
			slog.SetDefault(logfile.New(home))
			filelimit.Raise(home)
		}
	}
}

// homeCommand makes a command that works on the home's files and needs no agent.
func homeCommand(use, short string, args cobra.PositionalArgs, run func(context.Context, config.Home, []string) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, ValidArgsFunction: cobra.NoFileCompletions,
		Args: func(cmd *cobra.Command, given []string) error {
			switch err := args(cmd, given); {
			case err == nil:
				return nil
			case cmd.HasSubCommands():
				return fmt.Errorf("%w. See: %s --help", err, cmd.CommandPath())
			}
			return fmt.Errorf("wrong number of arguments. Usage: %s", cmd.UseLine())
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			home, err := findHome(cmd)
			if err != nil {
				return err
			}
			return run(cmd.Context(), home, args)
		},
	}
}
