package main

import (
	"log/slog"
	"os"
	"os/signal"

	"github.com/spf13/cobra"

	"hermes-acp/demo"
)

func init() {
	root.AddCommand(&cobra.Command{
		Use:   "demo",
		Short: "Take a tour that needs no key, on a scratch project",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			slog.SetDefault(slog.New(slog.DiscardHandler)) // The tour leaves nothing in the user's home.
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt)
			defer stop()
			return demo.Run(ctx)
		},
	})
}
