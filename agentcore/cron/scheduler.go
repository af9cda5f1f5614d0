package cron

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"hermes-acp/agentcore/config"
	"hermes-acp/internal/redact"
	"hermes-acp/internal/wording"
)

const servePeriod = 5 * time.Second

// Scheduler runs due jobs, one at a time.
type Scheduler struct {
	Home config.Home
	// Run does a job in a new session with this id.
	Run func(ctx context.Context, home config.Home, sessionID string, job *Job) Outcome
	// Log is told what ran, and what did not and why.
	Log func(line string)

	// noted and notedBefore are the remarks of this tick and the last, so that none is repeated while it holds.
	noted, notedBefore []string
	ran, failed        int
}

// Tick runs the jobs that are due now. It fails if one of them does.
func (r *Scheduler) Tick(ctx context.Context) error {
	beat(r.Home)
	switch err := r.tick(ctx); {
	case err != nil:
		return err
	case r.failed > 0:
		return fmt.Errorf("%s failed", wording.Count(r.failed, "job"))
	case r.ran == 0 && len(r.noted) == 0:
		r.Log("No job is due.")
	}
	return nil
}

// Serve ticks until the context ends. It outlasts a broken file, which may be repaired.
func (r *Scheduler) Serve(ctx context.Context) {
	var beating sync.WaitGroup
	beating.Go(func() { repeatUntilDone(ctx, func() { beat(r.Home) }) })
	repeatUntilDone(ctx, func() {
		if err := r.tick(ctx); err != nil && ctx.Err() == nil {
			r.note("%v", err)
		}
	})
	beating.Wait()
	_ = os.Remove(heartbeatPath(r.Home)) // It goes stale anyway.
}

func repeatUntilDone(ctx context.Context, do func()) {
	for ctx.Err() == nil {
		do()
		select {
		case <-ctx.Done():
		case <-time.After(servePeriod):
		}
	}
}

func (r *Scheduler) note(format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	if r.noted = append(r.noted, line); !slices.Contains(r.notedBefore, line) {
		r.Log(line)
	}
}

func (r *Scheduler) tick(ctx context.Context) error {
	r.notedBefore, r.noted = r.noted, nil
	cfg, err := config.NewSource(r.Home).Current()
	if err != nil {
		return err
	}
	s, err := Open(cfg)
	if err != nil {
		return err
	}
	jobs, err := s.Jobs()
	if jobs = slices.DeleteFunc(jobs, func(j *Job) bool { return !j.due(s.now()) }); len(jobs) == 0 {
		return err
	}
	if r.yields(s) {
		return nil
	}
	lock := flock.New(s.path(".tick.lock"))
	defer lock.Close()
	if locked, err := lock.TryLock(); err != nil {
		return fmt.Errorf("lock %s: %w", lock.Path(), err)
	} else if !locked {
		r.note("Skipped the due jobs: another tick is running.")
		return nil
	}
	return r.runDue(ctx, s, jobs)
}

func (r *Scheduler) yields(s *Store) bool {
	ticker := s.upstreamTicker()
	if ticker != "" {
		r.note("Skipped the due jobs: they are run by %s.", ticker)
	}
	return ticker != ""
}

func (r *Scheduler) runDue(ctx context.Context, s *Store, jobs []*Job) error {
	for _, j := range jobs {
		if ctx.Err() != nil || r.yields(s) {
			break
		}
		if why := j.hindrance(s.now()); why != "" {
			r.note("Skipped %s: %s.", j.Title(), why)
			continue
		}
		claimed, err := s.claim(ctx, j.ID)
		if err == nil && claimed != nil {
			err = r.runClaimed(ctx, s, claimed)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *Scheduler) runClaimed(ctx context.Context, s *Store, j *Job) error {
	started := s.startTime(ctx, j)
	// This is the output that a kill leaves.
	outcome := Outcome{Failure: errors.Join(os.Setenv(insideJob, j.ID), s.saveOutput(j, started, Outcome{Failure: errUnfinished}))}
	defer os.Unsetenv(insideJob) //nolint:errcheck // The name is valid.
	if outcome.Failure == nil {
		outcome = r.Run(ctx, r.Home, "cron_"+j.ID+started.Format("_20060102_150405"), j)
	}
	verdict := "ok"
	failure := errors.Join(outcome.Failure, s.saveOutput(j, started, outcome))
	if r.ran++; failure != nil {
		r.failed++
		failure = errors.New(redact.Text(failure.Error()))
		verdict = "failed: " + failure.Error()
	}
	if refused := len(outcome.Refused); refused > 0 {
		verdict += ", with " + wording.Count(refused, "call") + " refused"
	}
	r.Log(fmt.Sprintf("Ran %s: %s\n  %s", j.Title(), verdict, s.outputPath(j, started)))
	return s.settle(context.WithoutCancel(ctx), j, failure)
}
