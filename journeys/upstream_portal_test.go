//go:build journey

package journeys

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/mockportal"
	"hermes-acp/internal/scripted"
)

// upstreamRefresher asks for a token once for each line of input, directly or through the pool.
const upstreamRefresher = `
import sys
from hermes_cli.auth import resolve_nous_runtime_credentials
from hermes_cli.runtime_provider import resolve_runtime_provider
print("ready", flush=True)
for line in sys.stdin:
    if line.strip() == "pool":
        token = resolve_runtime_provider(requested="nous")["api_key"]
    else:
        token = resolve_nous_runtime_credentials(force_refresh=line.strip() == "force")["api_key"]
    print(token, flush=True)
`

func TestUpstreamAndTwoOfOursRefreshTogether(t *testing.T) {
	portal := mockportal.Start(t)
	w := acptest.NewWorld(t, acptest.Env("HERMES_PORTAL_BASE_URL="+portal.URL, "NOUS_INFERENCE_BASE_URL={{URL}}"),
		acptest.OnlyConfig("model: {provider: nous, default: scripted}\nauxiliary: {title_generation: {enabled: false}}\n"))
	w.Model.Otherwise(scripted.Say("OK"))
	w.Write(w.Home+"/profiles/work/config.yaml", w.Read(w.Home+"/config.yaml"))
	// Each token is usable for two to three seconds.
	const usable = 3 * time.Second
	portal.SetLife(120*time.Second + usable)
	acptest.Equal(t, "the exit code of setup", w.Run("setup", "--portal", "--no-test").Code, 0)

	upstream := exec.CommandContext(t.Context(), tool(t, "upstream/bin/python"), "-c", upstreamRefresher)
	upstream.Env, upstream.Stderr = w.Environ(), os.Stderr
	in, _ := upstream.StdinPipe()
	out, _ := upstream.StdoutPipe()
	acptest.Equal(t, "starting upstream", upstream.Start(), nil)
	defer func() { _, _ = in.Close(), upstream.Wait() }()
	lines := bufio.NewScanner(out)
	lines.Scan()
	ours := []*acptest.Session{w.Start().NewSession(), w.Start(acptest.Args("-p", "work")).NewSession()}

	const rounds = 6
	for round := range rounds {
		time.Sleep(usable) // until the token has run out
		before := portal.Refreshes()
		// Each side goes first in turn, and the other arrives while that refresh is under way.
		awaitRefresh := func() { acptest.Await(t, "a refresh", func() bool { return portal.Refreshes() > before }) }
		askUpstream := func() { fmt.Fprintln(in, []string{"direct", "pool", "force"}[round%3]) }
		if round%2 == 0 {
			askUpstream()
			awaitRefresh()
		}
		turns := []*acptest.Turn{ours[0].Start("Hello"), ours[1].Start("Hello")}
		if round%2 == 1 {
			awaitRefresh()
			askUpstream()
		}
		for _, turn := range turns {
			turn.WantStop("end_turn").WantText("OK")
		}
		lines.Scan()
		acptest.Contains(t, lines.Text(), "secret-access-")
		acptest.Equal(t, "revoked", portal.Revoked(), false)
	}
	t.Logf("%d refreshes in %d rounds", portal.Refreshes(), rounds)
	last := `"` + mockportal.RefreshToken(portal.Refreshes()+1) + `"`
	acptest.Contains(t, w.Read(w.Home+"/auth.json"), last)
	acptest.Contains(t, w.Read(w.Home+"/shared/nous_auth.json"), last)
}
