//go:build journey

package journeys

import (
	"fmt"
	"testing"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

func TestUpstreamAndWeListAndEditEachOthersJobs(t *testing.T) {
	w := acptest.NewWorld(t, acptest.Config("timezone: Asia/Kolkata\n"))
	command := func(program string, first string) func(...string) string {
		return func(args ...string) string {
			t.Helper()
			out := w.Exec("", program, append([]string{first}, args...)...)
			acptest.Equal(t, fmt.Sprint("exit code of ", args, out), out.Code, 0)
			return out.Stdout
		}
	}
	ours, theirs := command(acptest.Binary(t), "cron"), command(tool(t, "upstream/bin/hermes"), "cron")
	python := command(tool(t, "upstream/bin/python"), "-c")

	for i, schedule := range []string{"weekdays at 9am", "in 30m", "0 9 1,15 * 5-7", "0 0 29 2 *", "30 6 */2 * mon"} {
		ours("create", schedule, "Our prompt 日本語", "--name", fmt.Sprint("ours", i))
	}
	python(`
from cron import jobs
assert len(jobs.list_jobs()) == 5 and not jobs.get_due_jobs()
for job in jobs.list_jobs():
    assert jobs.compute_next_run(job["schedule"], job["created_at"] if job["schedule"]["kind"] == "cron" else None) == job["next_run_at"], job`)
	theirs("create", "every 2h", "Their prompt", "--name", "theirs")
	theirs("edit", "ours0", "--prompt", "Edited there", "--schedule", "15 8 * * *")
	acptest.Contains(t, ours("list"), "Edited there", "08:15 IST", "Their prompt", "every 120m", "日本語")

	ours("edit", "theirs", "--name", "renamed", "--schedule", "every 3h")
	ours("pause", "ours1")
	ours("run", "renamed")
	w.Model.Script(scripted.Say("Ran here."))
	acptest.Contains(t, ours("tick"), "renamed: ok")
	acptest.Contains(t, theirs("list", "--all"), "renamed", "every 180m", "[paused]", "Last run:", "ours4")

	ours("run", "renamed")
	python("from cron import jobs; jobs.record_ticker_heartbeat()")
	acptest.Contains(t, ours("tick"), "run by Hermes Agent's scheduler")
	acptest.Equal(t, "requests", len(w.Model.Requests()), 1)
}
