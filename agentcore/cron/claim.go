package cron

import (
	"context"
	"errors"
	"time"
)

// claimLife is how long upstream's own claim on a job holds.
const claimLife = 30 * time.Minute

var errUnfinished = errors.New("not finished: it is still running, or was killed")

// nextRunTime is zero if the job has none.
func (j *Job) nextRunTime() time.Time {
	next, _ := parseTime(j.NextRunAt, time.Local)
	return next
}

// due is also true for a job that lacks a time, as one written by hand may.
func (j *Job) due(now time.Time) bool { return j.active() && !j.nextRunTime().After(now) }

// hindrance says why a due job is not run here now, or is empty.
func (j *Job) hindrance(now time.Time) string {
	for _, c := range []claim{j.RunClaim, j.FireClaim} {
		if at, err := parseTime(c.At, time.Local); err == nil && now.Sub(at).Abs() < claimLife {
			return "Hermes Agent is running it"
		}
	}
	if j.usedUp() {
		return "it has had all its runs"
	}
	if obstacle := j.obstacle(now); obstacle != "" {
		return obstacle + ", so it is left to Hermes Agent"
	}
	return ""
}

// claim spends a due run before it starts, so that no crash can repeat it. It
// returns nil if the job is no longer to be run.
func (s *Store) claim(ctx context.Context, id string) (claimed *Job, err error) {
	err = s.update(ctx, func(f *file) error {
		j, now := f.byID(id), s.now()
		switch {
		case j == nil || !j.due(now) || j.hindrance(now) != "":
		case j.nextRunTime().IsZero() && j.Schedule.Kind == kindOnce && j.LastRunAt != "":
			j.complete()
		case j.nextRunTime().IsZero():
			j.advance(now)
		default:
			j.spendRun(now)
			claimed = j
		}
		return nil
	})
	return claimed, err
}

func (j *Job) spendRun(now time.Time) {
	j.setRepeat(j.Repeat.Times, j.Repeat.Completed+1)
	j.record(now, errUnfinished)
	if j.usedUp() || j.Schedule.Kind == kindOnce {
		j.complete()
	} else {
		j.advance(now)
	}
}

func (j *Job) advance(now time.Time) {
	if next, err := j.Schedule.next(now); err == nil {
		j.set(fields{"next_run_at": stamp(next)})
	} else {
		j.complete()
	}
}

func (j *Job) complete() {
	j.set(fields{"enabled": false, "state": stateCompleted, "next_run_at": nil})
}

func (j *Job) record(at time.Time, failure error) {
	j.set(fields{"last_run_at": stamp(at), "last_status": statusOK, "last_error": nil, "last_delivery_error": nil})
	if failure != nil {
		j.set(fields{"last_status": statusError, "last_error": failure.Error()})
	}
}

// settle records how a claimed run ended. What the user changed meanwhile stays.
func (s *Store) settle(ctx context.Context, claimed *Job, failure error) error {
	return s.update(ctx, func(f *file) error {
		j, now := f.byID(claimed.ID), s.now()
		if j == nil {
			return nil
		}
		j.record(now, failure)
		switch {
		case j.usedUp() && failure == nil:
			f.remove(j)
		case j.active() && j.NextRunAt == claimed.NextRunAt:
			j.advance(now)
		}
		return nil
	})
}
