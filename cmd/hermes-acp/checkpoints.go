package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"hermes-acp/agentcore"
	"hermes-acp/chat"
	"hermes-acp/cli/checkpointcmd"
)

func init() {
	var all bool
	var request agentcore.Rollback
	group := &cobra.Command{Use: "checkpoints", Short: "Roll back with no editor, and look after the store"}
	add := func(use, short string, args cobra.PositionalArgs, run func(context.Context, checkpointcmd.Command, []string) error) *cobra.Command {
		cmd := &cobra.Command{Use: use, Short: short, Args: args, RunE: withAgent(func(ctx context.Context, agent *agentcore.Agent, args []string) error {
			dir, err := os.Getwd()
			if err != nil {
				return err
			}
			console := chat.NewConsole(dir)
			console.Activity = os.Stdout
			// Missing arguments read as empty.
			return run(ctx, checkpointcmd.Command{Rescue: agentcore.Rescue{Agent: agent, Dir: dir, Frontend: console}, Out: os.Stdout}, append(args, "", ""))
		})}
		group.AddCommand(cmd)
		return cmd
	}
	restore := func(preview bool) func(context.Context, checkpointcmd.Command, []string) error {
		return func(ctx context.Context, c checkpointcmd.Command, args []string) error {
			request.Turn, request.Path, request.Preview = args[0], args[1], preview
			return checkpointcmd.Finished(c.Restore(ctx, request))
		}
	}
	add("list", "List this folder's checkpoints, and upstream's", cobra.NoArgs, func(ctx context.Context, c checkpointcmd.Command, _ []string) error {
		return c.List(ctx, all)
	}).Flags().BoolVar(&all, "all", false, "list those of every folder")
	add("diff ID [PATH]", "Show what a restore would do", cobra.RangeArgs(1, 2), restore(true))
	flags := add("restore ID [PATH]", "Go back to just before a turn, undoing its session's later turns too", cobra.RangeArgs(1, 2), restore(false)).Flags()
	flags.BoolVar(&request.KeepChat, "files", false, "take back only the files")
	flags.BoolVar(&request.KeepFiles, "chat", false, "take back only the conversation")
	flags.BoolVar(&request.Force, "force", false, "overwrite conflicting changes, after saving them")
	add("redo ID", "Reverse the last restore in that checkpoint's session", cobra.ExactArgs(1), func(ctx context.Context, c checkpointcmd.Command, args []string) error {
		return checkpointcmd.Finished(c.Redo(ctx, args[0], request.Force))
	}).Flags().AddFlag(flags.Lookup("force"))
	add("check", "Verify every stored content against its hash", cobra.NoArgs, func(ctx context.Context, c checkpointcmd.Command, _ []string) error {
		return c.Verify(ctx)
	})
	add("prune [PATH]", "Enforce the size and age limits now, or erase all that is stored of PATH", cobra.MaximumNArgs(1), func(ctx context.Context, c checkpointcmd.Command, args []string) error {
		return c.Shrink(ctx, args[0])
	})
	root.AddCommand(group)
}
