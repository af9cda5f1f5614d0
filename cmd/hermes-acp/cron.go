package main

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/cron"
	"hermes-acp/cli"
)

func init() {
	list := func(_ context.Context, home config.Home, _ []string) error {
		return cli.ShowJobs(home, (*cron.Store).List)
	}
	cmd := homeCommand("cron", "Schedule prompts, and run them", cobra.NoArgs, list)
	cmd.AddCommand(
		homeCommand("list", "List the jobs", cobra.NoArgs, list),
		createJobCommand(), editJobCommand(),
		jobCommand(cron.Pause, "Hold a job back"),
		jobCommand(cron.Resume, "Put a paused job back on its schedule"),
		jobCommand(cron.Run, "Make a job due now, and resume it"),
		jobCommand(cron.Remove, "Delete a job; its saved output stays"),
		homeCommand("status", "Say whether anything runs the jobs, and which are next", cobra.NoArgs,
			func(_ context.Context, home config.Home, _ []string) error {
				return cli.ShowJobs(home, (*cron.Store).Status)
			}),
		homeCommand("tick", "Run the jobs that are due, and exit", cobra.NoArgs,
			func(ctx context.Context, home config.Home, _ []string) error { return cli.TickJobs(ctx, home) }),
		homeCommand("serve", "Keep running jobs as they fall due", cobra.NoArgs,
			func(ctx context.Context, home config.Home, _ []string) error { cli.ServeJobs(ctx, home); return nil }),
	)
	root.AddCommand(cmd)
}

func jobCommand(action, short string) *cobra.Command {
	return homeCommand(action+" JOB", short, cobra.ExactArgs(1), func(ctx context.Context, home config.Home, args []string) error {
		return cli.ChangeJob(ctx, home, cron.Change{Action: action, Job: args[0]}, "")
	})
}

func createJobCommand() *cobra.Command {
	var options jobOptions
	cmd := homeCommand("create SCHEDULE [PROMPT...]", "Schedule a prompt", cobra.MinimumNArgs(1),
		func(ctx context.Context, home config.Home, args []string) error {
			options.Action, options.Schedule, options.Prompt = cron.Create, args[0], strings.Join(args[1:], " ")
			return options.apply(ctx, home)
		})
	cmd.Aliases = []string{"add"}
	cmd.Long = "Schedule a prompt. Write the schedule like\n" + cron.Forms + "."
	options.declare(cmd)
	return cmd
}

func editJobCommand() *cobra.Command {
	var options jobOptions
	cmd := homeCommand("edit JOB", "Change a job, named by its id or name", cobra.ExactArgs(1),
		func(ctx context.Context, home config.Home, args []string) error {
			options.Action, options.Job = cron.Update, args[0]
			return options.apply(ctx, home)
		})
	cmd.Flags().StringVar(&options.Schedule, "schedule", "", "a new schedule")
	cmd.Flags().StringVar(&options.Prompt, "prompt", "", "a new prompt")
	options.declare(cmd)
	return cmd
}

// jobOptions are the flags that create and edit share.
type jobOptions struct {
	cron.Change
	cmd    *cobra.Command
	model  string
	repeat int
}

func (o *jobOptions) declare(cmd *cobra.Command) {
	o.cmd = cmd
	cmd.Flags().StringVar(&o.Name, "name", "", "a name for the job")
	cmd.Flags().StringVar(&o.Workdir, "workdir", "", "the folder to work in; a new job gets the current one")
	cmd.Flags().StringVar(&o.Deliver, "deliver", "", "local, or a target that only Hermes Agent delivers to")
	cmd.Flags().StringVarP(&o.model, "model", "m", "", "the model, as provider:model")
	cmd.Flags().IntVar(&o.repeat, "repeat", 0, "runs in all; 0 is no limit")
	cmd.Flags().StringArrayVar(&o.Skills, "skill", nil, `a skill to load first; may be repeated, and "" is none`)
}

func (o *jobOptions) apply(ctx context.Context, home config.Home) error {
	if o.cmd.Flags().Changed("repeat") {
		o.Repeat = &o.repeat
	}
	o.Skills = slices.DeleteFunc(o.Skills, func(name string) bool { return name == "" })
	return cli.ChangeJob(ctx, home, o.Change, o.model)
}
