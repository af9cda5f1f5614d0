package cron

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"hermes-acp/internal/termtext"
)

// Describe shows all that a job will do, and when, as plain text.
func (s *Store) Describe(j *Job) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n", j.Title())
	for _, row := range s.rows(j) {
		if row[1] != "" {
			fmt.Fprintf(&text, "  %-9s %s\n", row[0]+":", strings.ReplaceAll(row[1], "\n", "\n            "))
		}
	}
	return termtext.Safe(text.String())
}

// Title names the job in one line.
func (j *Job) Title() string { return strings.Join(strings.Fields(j.ID+" "+j.Name), " ") }

func (s *Store) rows(j *Job) [][2]string {
	rows := [][2]string{
		{"Schedule", j.when()},
		{"Next run", s.nextRun(j)},
		{"Last run", s.lastRun(j)},
		{"Folder", j.Workdir},
		{"Skills", strings.Join(j.Skills, ", ")},
		{"Model", strings.TrimSpace(j.Provider + " " + j.Model)},
		{"Deliver", j.Deliver},
	}
	names, values := j.foreign()
	for i, name := range names {
		rows = append(rows, [2]string{name, values[i]})
	}
	if obstacle := j.obstacle(s.now()); obstacle != "" {
		rows = append(rows, [2]string{"Note", "Left to Hermes Agent, because " + obstacle + "."})
	}
	return append(rows, [2]string{"Prompt", j.Prompt})
}

func (j *Job) when() string {
	when := cmp.Or(j.Schedule.Display, j.Schedule.Expr, j.Schedule.RunAt, j.Schedule.Kind)
	if j.Schedule.Kind != kindOnce && j.Repeat.Times > 0 {
		when += fmt.Sprintf(" (%d of %d runs done)", j.Repeat.Completed, j.Repeat.Times)
	}
	return when
}

func (s *Store) nextRun(j *Job) string {
	if j.State == stateCompleted {
		return "none"
	} else if !j.active() {
		return statePaused
	}
	return s.shown(j.NextRunAt)
}

func (s *Store) lastRun(j *Job) string {
	if j.LastRunAt == "" {
		return ""
	}
	return s.shown(j.LastRunAt) + ": " + cmp.Or(j.LastError, j.LastStatus)
}

func (s *Store) shown(stored string) string {
	if t, err := parseTime(stored, time.Local); err == nil {
		return t.In(s.zone).Format(shownTime)
	}
	return stored
}

// List describes every job.
func (s *Store) List() (string, error) {
	jobs, err := s.Jobs()
	described := make([]string, len(jobs))
	for i, j := range jobs {
		described[i] = s.Describe(j)
	}
	return cmp.Or(strings.Join(described, "\n"), "There are no scheduled jobs.\n"), err
}

// Report tells what an action has done to a job, and warns if the job will now wait in vain.
func (s *Store) Report(action string, j *Job) (report, warning string) {
	switch action {
	case Remove:
		return termtext.Safe("Removed " + j.Title() + "\n"), ""
	case Pause:
		return termtext.Safe("Paused " + j.Title() + "\n"), ""
	}
	done := map[string]string{Create: "Created ", Update: "Changed ", Resume: "Resumed ", Run: "Due now: "}[action]
	switch {
	case !j.active() || s.upstreamTicker() != "":
	case j.obstacle(s.now()) != "":
		warning = "Only Hermes Agent can run this job, and its scheduler is not running. Start it with: hermes gateway"
	case !s.tickedLately():
		warning = nothingTicks
	}
	return done + s.Describe(j), warning
}
