package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"hermes-acp/agentcore"
	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/state"
	"hermes-acp/cli"
)

func init() {
	var (
		limit          int
		folder, output string
		sure           bool
	)
	list := homeCommand("list", "List sessions, the most recently active first", cobra.NoArgs,
		func(ctx context.Context, home config.Home, _ []string) error {
			return cli.ListSessions(ctx, home, state.Query{Cwd: folder, Limit: limit})
		})
	search := homeCommand("search WORDS...", "Find sessions by title and by what was said", cobra.MinimumNArgs(1),
		func(ctx context.Context, home config.Home, args []string) error {
			return cli.SearchSessions(ctx, home, state.SearchQuery{Text: strings.Join(args, " "), Cwd: folder, Limit: limit})
		})
	for _, cmd := range []*cobra.Command{list, search} {
		cmd.Flags().IntVarP(&limit, "limit", "n", 20, "the most sessions to show")
		cmd.Flags().StringVar(&folder, "cwd", "", "only sessions in this folder")
	}
	export := homeCommand("export [SESSION]", "Write one session, or all, as JSON lines", cobra.MaximumNArgs(1),
		func(ctx context.Context, home config.Home, args []string) error {
			return cli.ExportSessions(ctx, home, strings.Join(args, ""), output)
		})
	export.Flags().StringVarP(&output, "output", "o", "-", "a new file to write, or - for standard output")
	rename := homeCommand("rename SESSION TITLE...", "Give a session a title", cobra.MinimumNArgs(2),
		func(ctx context.Context, home config.Home, args []string) error {
			return cli.RenameSession(ctx, home, args[0], strings.Join(args[1:], " "))
		})
	remove := homeCommand("delete SESSION", "Delete a session and its checkpoints", cobra.ExactArgs(1), nil)
	remove.RunE = withAgent(func(ctx context.Context, agent *agentcore.Agent, args []string) error {
		return cli.DeleteSession(ctx, agent, args[0], sure)
	})
	remove.Flags().BoolVarP(&sure, "yes", "y", false, "do not ask")
	export.ValidArgsFunction, rename.ValidArgsFunction, remove.ValidArgsFunction = completeSessions, completeSessions, completeSessions
	journal := homeCommand("set-journal-mode wal|delete", "Convert state.db, as for a network mount", cobra.ExactArgs(1),
		func(ctx context.Context, home config.Home, args []string) error {
			return cli.SetJournalMode(ctx, home, args[0])
		})
	journal.ValidArgsFunction = cobra.FixedCompletions([]string{"wal", "delete"}, cobra.ShellCompDirectiveNoFileComp)

	cmd := homeCommand("sessions", "List, search and manage stored sessions", cobra.NoArgs, nil)
	cmd.RunE = list.RunE
	cmd.AddCommand(list, search, export, rename, remove, journal)
	root.AddCommand(cmd)
}

func completeSessions(cmd *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if home, err := findHome(cmd); err == nil && len(args) == 0 {
		names = cli.SessionNames(cmd.Context(), home)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
