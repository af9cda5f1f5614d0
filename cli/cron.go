package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"time"

	"hermes-acp/agentcore"
	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/cron"
	"hermes-acp/agentcore/provider"
)

func openJobs(home config.Home) (*config.Config, *cron.Store, error) {
	cfg, err := load(home)
	if err != nil {
		return nil, nil, err
	}
	store, err := cron.Open(cfg)
	return cfg, store, err
}

// ShowJobs prints a view of the scheduled jobs.
func ShowJobs(home config.Home, view func(*cron.Store) (string, error)) error {
	_, store, err := openJobs(home)
	if err != nil {
		return err
	}
	text, err := view(store)
	if err == nil {
		fmt.Print(text)
	}
	return err
}

// ChangeJob makes a change from the current folder. Model is "provider:model", or empty to leave it.
func ChangeJob(ctx context.Context, home config.Home, change cron.Change, model string) error {
	cfg, store, err := openJobs(home)
	if err != nil {
		return err
	}
	if change.Dir, err = os.Getwd(); err != nil {
		return err
	}
	if model != "" {
		resolved, err := provider.Resolve(cfg, model)
		if err != nil {
			return err
		}
		change.Model = &cron.Model{Provider: resolved.Provider, Name: resolved.Name}
	}
	job, err := store.Apply(ctx, change)
	if err != nil {
		return err
	}
	report, warning := store.Report(change.Action, job)
	if fmt.Print(report); warning != "" {
		note("%s", warning)
	}
	return nil
}

// TickJobs runs the jobs that are due.
func TickJobs(ctx context.Context, home config.Home) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	scheduler := cron.Scheduler{Home: home, Run: agentcore.RunJob, Log: func(line string) { say("%s", line) }}
	return scheduler.Tick(ctx)
}

// ServeJobs runs jobs as they fall due, until it is stopped.
func ServeJobs(ctx context.Context, home config.Home) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	log := func(line string) { say("%s %s", time.Now().Format(time.DateTime), line) }
	log("Running the jobs of " + home.Dir + " as they fall due. Ctrl-C stops.")
	scheduler := cron.Scheduler{Home: home, Run: agentcore.RunJob, Log: log}
	scheduler.Serve(ctx)
}
