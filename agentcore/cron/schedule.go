package cron

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// The kinds of schedule.
const (
	kindOnce     = "once"
	kindInterval = "interval"
	kindCron     = "cron"
)

const (
	maxScheduleBytes = 500
	maxMinutes       = 100 * 366 * 24 * 60
	// lateness is how far in the past a single run may be set.
	lateness = 2 * time.Minute
	// Forms gives an example of each way to write a schedule.
	Forms = `"30m" or "in 2h" (once), "every 2h", "weekdays at 9am", "0 9 * * 1-5", or a time such as "2030-01-31T14:00"`
)

var errUnknownForm = errors.New("write it like " + Forms)

// Schedule says when a job runs, as jobs.json stores it.
type Schedule struct {
	Kind    string `json:"kind"`
	Minutes int    `json:"minutes,omitempty"`
	Expr    string `json:"expr,omitempty"`
	RunAt   string `json:"run_at,omitempty"`
	Display string `json:"display"`
}

// ParseSchedule reads a schedule in the time zone of now, and refuses one that would never run.
func ParseSchedule(text string, now time.Time) (Schedule, error) {
	if len(text) > maxScheduleBytes {
		return Schedule{}, fmt.Errorf("the schedule is longer than %d bytes; %w", maxScheduleBytes, errUnknownForm)
	}
	s, err := parseForm(strings.ToLower(strings.Join(strings.Fields(text), " ")), now)
	if err == nil {
		_, err = s.next(now)
	}
	if err != nil {
		return Schedule{}, fmt.Errorf("the schedule %q cannot be used: %w", text, err)
	}
	return s, nil
}

func parseForm(text string, now time.Time) (Schedule, error) {
	if days, clock, ok := strings.Cut(text, " at "); ok {
		expr, err := phraseToCron(days, clock)
		return Schedule{Kind: kindCron, Expr: expr, Display: text}, err
	}
	if period, ok := strings.CutPrefix(text, "every "); ok {
		if minutesIn(period) > 0 {
			period = "1" + period
		}
		minutes, err := parseMinutes(period)
		return Schedule{Kind: kindInterval, Minutes: minutes, Display: fmt.Sprintf("every %dm", minutes)}, err
	}
	if strings.Count(text, " ") >= cronFields-1 && startsLikeCron(text) {
		return Schedule{Kind: kindCron, Expr: text, Display: text}, nil
	}
	at, err := parseTime(strings.ToUpper(text), now.Location())
	if strings.Index(text, "-") != len("2006") {
		var minutes int
		minutes, err = parseMinutes(strings.TrimPrefix(text, "in "))
		at = now.Add(time.Duration(minutes) * time.Minute)
	}
	return Schedule{Kind: kindOnce, RunAt: stamp(at), Display: "once at " + at.In(now.Location()).Format("2006-01-02 15:04")}, err
}

func parseMinutes(text string) (int, error) {
	unit := strings.TrimLeft(text, "0123456789")
	size := minutesIn(strings.TrimSpace(unit))
	if size == 0 || unit == text {
		return 0, errUnknownForm
	}
	n, err := strconv.Atoi(strings.TrimSuffix(text, unit))
	if err != nil || n > maxMinutes/size {
		return 0, errors.New("it is more than 100 years")
	}
	return n * size, nil
}

func minutesIn(unit string) int {
	switch unit {
	case "m", "min", "mins", "minute", "minutes":
		return 1
	case "h", "hr", "hrs", "hour", "hours":
		return 60
	case "d", "day", "days":
		return 24 * 60
	case "w", "week", "weeks":
		return 7 * 24 * 60
	}
	return 0
}

// next returns the first run from now on.
func (s Schedule) next(now time.Time) (time.Time, error) {
	switch s.Kind {
	case kindCron:
		return nextByCron(s.Expr, now)
	case kindInterval:
		if s.Minutes < 1 || s.Minutes > maxMinutes {
			return now, errors.New("an interval must be between a minute and 100 years")
		}
		return now.Add(time.Duration(s.Minutes) * time.Minute), nil
	case kindOnce:
		at, err := parseTime(s.RunAt, now.Location())
		if err == nil && now.Sub(at) > lateness {
			err = fmt.Errorf("its time has passed (it is now %s). Give a later one", now.Format(shownTime))
		}
		return at, err
	}
	return now, fmt.Errorf("%q is not a known kind of schedule", s.Kind)
}

const shownTime = "Mon 2006-01-02 15:04 MST"

// stamp writes a time as Python's isoformat does.
func stamp(t time.Time) string { return t.Format("2006-01-02T15:04:05-07:00") }

// parseTime reads ISO 8601. A time without an offset is in zone.
func parseTime(text string, zone *time.Location) (time.Time, error) {
	const date = "2006-01-02"
	for _, clock := range []string{"T15:04:05", "T15:04", ""} {
		for _, offset := range []string{"", "Z07:00", "Z0700"} {
			if t, err := time.ParseInLocation(date+clock+offset, strings.Replace(text, " ", "T", 1), zone); err == nil {
				return t, nil
			}
		}
	}
	return time.Time{}, errors.New("there is no such date or time. Write one like 2030-01-31T14:00")
}
