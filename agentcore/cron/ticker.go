package cron

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"hermes-acp/agentcore/config"
	"hermes-acp/internal/termtext"
	"hermes-acp/internal/wording"
)

// staleAfter is when upstream, too, takes a silent ticker for dead.
const staleAfter = 200 * time.Second

const nothingTicks = "Nothing is running jobs now. Keep this going in a terminal or as a service: hermes-acp cron serve"

var outsideScheduler = config.Declare("cron.provider", "", "A service that runs Hermes Agent's jobs. While one is named, `cron tick` and `cron serve` run none.")

func isRecent(t time.Time) bool { return time.Since(t).Abs() < staleAfter }

// upstreamTicker names what runs upstream's jobs, if anything does.
func (s *Store) upstreamTicker() string {
	if name := strings.TrimSpace(outsideScheduler.Get(s.cfg)); !slices.Contains([]string{"", "builtin", "in-process", "inprocess"}, name) {
		return name + " (cron.provider)"
	}
	data, _ := os.ReadFile(s.path("ticker_heartbeat")) // No heartbeat, no ticker.
	if seconds, err := strconv.ParseFloat(strings.TrimSpace(string(data)), 64); err == nil && isRecent(time.Unix(int64(seconds), 0)) {
		return "Hermes Agent's scheduler"
	}
	return ""
}

// heartbeatPath is not upstream's, where we could not tell our beat from theirs.
func heartbeatPath(home config.Home) string { return filepath.Join(home.Private(), "cron-heartbeat") }

// beat only informs warnings, so its failure stops no job.
func beat(home config.Home) {
	if _, err := home.EnsurePrivate(); err == nil {
		_ = os.WriteFile(heartbeatPath(home), []byte("\n"), 0o600)
	}
}

func (s *Store) tickedLately() bool {
	info, err := os.Stat(heartbeatPath(s.cfg.Home()))
	return err == nil && isRecent(info.ModTime())
}

// Status says who runs the jobs, which is next, and which are left to upstream.
func (s *Store) Status() (string, error) {
	jobs, err := s.Jobs()
	lines := []string{nothingTicks}
	if ticker := s.upstreamTicker(); ticker != "" {
		lines[0] = "Jobs are run by " + ticker + "."
	} else if s.tickedLately() {
		lines[0] = "Jobs are run by hermes-acp."
	}
	active := slices.DeleteFunc(slices.Clone(jobs), func(j *Job) bool { return !j.active() })
	lines = append(lines, fmt.Sprintf("%s, %d active. Output is saved in %s", wording.Count(len(jobs), "job"), len(active), s.path("output")))
	slices.SortStableFunc(active, func(a, b *Job) int { return a.nextRunTime().Compare(b.nextRunTime()) })
	for _, j := range active {
		line := s.nextRun(j) + "  " + j.Title()
		if obstacle := j.obstacle(s.now()); obstacle != "" {
			line += " (left to Hermes Agent: " + obstacle + ")"
		}
		lines = append(lines, line)
	}
	return termtext.Safe(strings.Join(lines, "\n") + "\n"), err
}
