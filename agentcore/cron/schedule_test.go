package cron

import (
	"strings"
	"testing"
	"time"
)

func inNewYork(t testing.TB, text string) time.Time {
	t.Helper()
	zone, err := time.LoadLocation("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	at, err := parseTime(text, zone)
	if err != nil {
		t.Fatal(err)
	}
	return at.In(zone)
}

// aFriday is the moment at which firstRuns are counted from.
const aFriday = "2030-01-04T10:00"

var firstRuns = map[string]string{
	"30m":                                  "once 2030-01-04T10:30:00-05:00",
	" In  2 Hours ":                        "once 2030-01-04T12:00:00-05:00",
	"1d":                                   "once 2030-01-05T10:00:00-05:00",
	"2030-07-01T14:00":                     "once 2030-07-01T14:00:00-04:00",
	"2030-07-01 14:00:05.25Z":              "once 2030-07-01T14:00:05+00:00",
	"2030-07-01":                           "once 2030-07-01T00:00:00-04:00",
	"2030-01-04T09:59":                     "once 2030-01-04T09:59:00-05:00",
	"every 2h":                             "interval 2030-01-04T12:00:00-05:00",
	"Every hour":                           "interval 2030-01-04T11:00:00-05:00",
	"*/15 * * * *":                         "cron 2030-01-04T10:15:00-05:00",
	"0 9 * * 7":                            "cron 2030-01-06T09:00:00-05:00",
	"0 9 * * 1-7/2":                        "cron 2030-01-06T09:00:00-05:00",
	"0 9 * * 2-7/2":                        "cron 2030-01-05T09:00:00-05:00",
	"0 9 20 * MON":                         "cron 2030-01-07T09:00:00-05:00",
	"0 0 29 2 *":                           "cron 2032-02-29T00:00:00-05:00",
	"weekdays at 9am":                      "cron 2030-01-07T09:00:00-05:00",
	"every day at 5:30 PM":                 "cron 2030-01-04T17:30:00-05:00",
	"weekends at noon":                     "cron 2030-01-05T12:00:00-05:00",
	"daily at 12am":                        "cron 2030-01-05T00:00:00-05:00",
	"every Thursday, tues and wed at 8:05": "cron 2030-01-08T08:05:00-05:00",
}

var impossible = map[string]string{
	"": "write it like", "soon": "write it like", "-5m": "write it like", "TZ=UTC": "write it like", "someday at 9am": "write it like",
	"every 0m": "between a minute", "every 99999999999999999999d": "100 years",
	"0 0 30 2 *": "never comes", "61 * * * *": "above maximum", "0 9 * * 8": "above maximum", "* * * * * *": "five fields", "0 , * * *": "five fields",
	"2030-02-30T10:00": "no such date", "2030-01-04T09:57": "has passed",
	"weekdays at 9": "not a clear time", "daily at 25:00": "not a clear time", strings.Repeat("1", 501): "longer than",
}

func TestEveryFormOfSchedule(t *testing.T) {
	now := inNewYork(t, aFriday)
	for text, want := range firstRuns {
		s, err := ParseSchedule(text, now)
		next, _ := s.next(now)
		if got := s.Kind + " " + stamp(next); err != nil || got != want {
			t.Errorf("%q: got %s (%v), want %s", text, got, err, want)
		}
	}
	for text, want := range impossible {
		if _, err := ParseSchedule(text, now); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got the error %v, want %q", text, err, want)
		}
	}
}

func TestAFixedHourRunsOnceWhenTheClocksChange(t *testing.T) {
	for _, c := range [][]string{
		{"30 2 * * *", "2030-03-10T00:00", "2030-03-10T03:30:00-04:00", "2030-03-11T02:30:00-04:00"},
		{"30 1 * * *", "2030-11-03T00:00", "2030-11-03T01:30:00-04:00", "2030-11-04T01:30:00-05:00"},
		{"30 * * * *", "2030-11-03T00:45", "2030-11-03T01:30:00-04:00", "2030-11-03T01:30:00-05:00"},
	} {
		at := inNewYork(t, c[1])
		for _, want := range c[2:] {
			if at, _ = nextByCron(c[0], at); stamp(at) != want {
				t.Errorf("%q: got %s, want %s", c[0], stamp(at), want)
			}
		}
	}
}

func FuzzParseSchedule(f *testing.F) {
	for _, seeds := range []map[string]string{firstRuns, impossible} {
		for text := range seeds {
			f.Add(text)
		}
	}
	now := inNewYork(f, aFriday)
	f.Fuzz(func(t *testing.T, text string) {
		s, err := ParseSchedule(text, now)
		if err != nil {
			return
		}
		j := &Job{}
		j.set(fields{"schedule": s})
		next, err := j.Schedule.next(now)
		if err != nil || j.Schedule != s || s.Kind != kindOnce && !next.After(now) {
			t.Fatalf("%q is stored as %+v, with the next run %s (%v)", text, j.Schedule, next, err)
		}
	})
}
