package cron

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	robfig "github.com/robfig/cron/v3"
)

const cronFields = 5

var errNever = errors.New("that day never comes")

// startsLikeCron also keeps out the library's "TZ=" and "@" forms: upstream lacks them, and one panics.
func startsLikeCron(text string) bool { return strings.IndexAny(text, "*0123456789") == 0 }

func nextByCron(expr string, now time.Time) (time.Time, error) {
	fields := strings.Fields(expr)
	hasGap := func(field string) bool { return slices.Contains(strings.Split(field, ","), "") }
	if len(fields) != cronFields || !startsLikeCron(fields[0]) || slices.ContainsFunc(fields, hasGap) {
		return now, errors.New("a cron expression has five fields: minute, hour, day, month and weekday")
	}
	fields[4] = sundayAsZero(fields[4])
	spec, err := robfig.ParseStandard(strings.Join(fields, " "))
	if err != nil {
		return now, err
	}
	next := nextByWallClock(spec, now)
	if strings.HasPrefix(fields[1], "*") {
		next = spec.Next(now)
	}
	if next.IsZero() {
		return now, errNever
	}
	return next, nil
}

// nextByWallClock runs a job with a fixed hour once on a day when the clocks
// change. The library alone would skip it in spring and repeat it in autumn.
func nextByWallClock(spec robfig.Schedule, now time.Time) time.Time {
	for wall := spec.Next(reread(now, time.UTC)); !wall.IsZero(); wall = spec.Next(wall) {
		at := reread(wall, now.Location())
		if at = at.Add(max(0, wall.Sub(reread(at, time.UTC)))); at.After(now) {
			return at
		}
	}
	return time.Time{}
}

// reread returns the moment at which zone's clocks show what t's do.
func reread(t time.Time, zone *time.Location) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, zone)
}

// sundayAsZero rewrites weekday 7, which the library refuses.
func sundayAsZero(field string) string {
	items := strings.Split(field, ",")
	for i, item := range items {
		days, step, _ := strings.Cut(item, "/")
		from, endsOnSunday := strings.CutSuffix(days, "-7")
		first, firstErr := strconv.Atoi(from)
		every, stepErr := strconv.Atoi(cmp.Or(step, "1"))
		switch {
		case firstErr != nil || stepErr != nil || every < 1:
		case first == 7 && (endsOnSunday || step == ""):
			items[i] = "0"
		case endsOnSunday:
			if items[i] = from + "-6/" + strconv.Itoa(every); (7-first)%every == 0 {
				items[i] += ",0"
			}
		}
	}
	return strings.Join(items, ",")
}
