package approval

import (
	"testing"

	"hermes-acp/agentcore/config"
)

func TestOnlyWhatIsConfinedRunsUnasked(t *testing.T) {
	home, dir := config.Home{Dir: t.TempDir()}, t.TempDir()
	cfg, err := config.Parse(home, "approvals: {deny: ['git push*']}\ncommand_allowlist: ['make *']", nil)
	if err != nil {
		t.Fatal(err)
	}
	command := func(text string, sandboxed bool, remote string) Effect {
		return Effect{Kind: Command, Command: text, Dir: dir, Sandboxed: sandboxed, Remote: remote}
	}
	for _, c := range []struct {
		mode   Mode
		effect Effect
		want   Verdict
	}{
		{Auto, command("rm -r build", true, ""), Allow},
		{Auto, command("git push", true, ""), Refuse},
		{Auto, command("echo 'open", true, ""), Ask},
		{Auto, command("pwd", false, ""), Ask},
		{Auto, command("make all", false, ""), Ask},
		{Auto, command("make all", false, "on host"), Ask},
		{Auto, Effect{Kind: Program, Sandboxed: true}, Allow},
		{Auto, Effect{Kind: Program}, Ask},
		{Auto, Effect{Kind: Program, Subject: "mcp__files__write"}, Ask},
		{Auto, Effect{Kind: Network, Subject: "example.com"}, Ask},
		{Default, command("rm -r build", true, ""), Ask},
		{Plan, command("rm -r build", true, ""), Refuse},
		{Default, command("pwd", false, "on host"), Ask},
		{Default, command("make all", false, "on host"), Allow},
		{DontAsk, command("pwd", false, "on host"), Allow},
		{DontAsk, command("rm -rf /", false, "on host"), Refuse},
	} {
		policy := NewPolicy(home, []string{dir})
		policy.SetMode(c.mode)
		if got := policy.Decide(cfg, c.effect); got.Verdict != c.want {
			t.Errorf("in %s, %+v gets %+v, want verdict %d", c.mode, c.effect, got, c.want)
		}
	}
}
