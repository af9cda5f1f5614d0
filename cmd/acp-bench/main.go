// Command acp-bench times ACP agents side by side against a scripted model. See docs/speed.md.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"

	"github.com/spf13/cobra"

	"hermes-acp/internal/bench"
)

type options struct {
	runs                    int
	tree, agents, json, svg string
}

func main() {
	var o options
	root := &cobra.Command{
		Use:   "acp-bench [flags] [AGENT...]",
		Short: "Time ACP agents against a model that answers at once",
		Long: "Time ACP agents against a model that answers at once, and print a Markdown table.\n" +
			"The first agent is compared with the best of the rest. With none named, all are measured.",
		Example:      "  acp-bench hermes-acp\n  acp-bench --tree ../linux hermes-acp opencode",
		SilenceUsage: true,
		RunE:         func(cmd *cobra.Command, ids []string) error { return o.run(cmd.Context(), ids) },
	}
	flags := root.Flags()
	flags.IntVar(&o.runs, "runs", 5, "runs of each agent, after one that fills its home")
	flags.StringVar(&o.tree, "tree", "", "work in this `folder` instead of a new project of 50 files")
	flags.StringVar(&o.agents, "agents", "", "read the agents from this YAML `file` instead of the built-in one")
	flags.StringVar(&o.json, "json", "", "write every sample to this `file`")
	flags.StringVar(&o.svg, "svg", "", "write a chart to this `file`")
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := root.ExecuteContext(ctx)
	if stop(); err != nil {
		os.Exit(1)
	}
}

func (o options) run(ctx context.Context, ids []string) error {
	comparison, err := o.comparison(ids)
	if err != nil {
		return err
	}
	if comparison.Scratch, err = os.MkdirTemp("", "acp-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(comparison.Scratch)
	if err := bench.ProvideBinary(comparison.Agents, comparison.Scratch); err != nil {
		return err
	}
	report, err := comparison.Run(ctx)
	if err != nil {
		return err
	}
	return o.publish(report)
}

func (o options) comparison(ids []string) (c bench.Comparison, err error) {
	c = bench.Comparison{Runs: o.runs, Progress: os.Stderr}
	if o.runs < 1 {
		return c, errors.New("--runs must be at least 1")
	}
	if o.tree != "" {
		if info, err := os.Stat(o.tree); err != nil || !info.IsDir() {
			return c, fmt.Errorf("--tree must name a folder, and %s is none", o.tree)
		}
		if c.Tree, err = filepath.Abs(o.tree); err != nil {
			return c, err
		}
	}
	file := bench.KnownAgents
	if o.agents != "" {
		if file, err = os.ReadFile(o.agents); err != nil {
			return c, err
		}
	}
	c.Agents, err = bench.ParseAgents(file, ids...)
	return c, err
}

// publish gives out what was measured, and then fails if any agent did.
func (o options) publish(report *bench.Report) error {
	fmt.Print(report.Table())
	var errs []error
	if o.json != "" {
		data, err := json.MarshalIndent(report, "", "  ")
		errs = append(errs, err, os.WriteFile(o.json, append(data, '\n'), 0o644))
	}
	if o.svg != "" {
		errs = append(errs, os.WriteFile(o.svg, []byte(report.Chart()), 0o644))
	}
	for _, result := range report.Results {
		if result.Error != "" {
			errs = append(errs, fmt.Errorf("%s: %s", result.Name, result.Error))
		}
	}
	return errors.Join(errs...)
}
