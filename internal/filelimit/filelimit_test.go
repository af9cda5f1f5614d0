package filelimit

import (
	"os"
	"testing"

	"hermes-acp/agentcore/config"
)

func TestZeroFalseAndNullLeaveTheLimitAlone(t *testing.T) {
	const key = "runtime:\n  nofile_soft_limit:"
	for text, want := range map[string]int{
		"": 4096, "runtime:\n": 4096, key + " 9000": 9000,
		key + " 0": 0, key + " false": 0, key + " null": 0, key + " ~": 0, key: 0,
	} {
		home := config.Home{Dir: t.TempDir()}
		if err := os.WriteFile(home.ConfigFile(), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := configured(home); got != want {
			t.Errorf("%q gives the limit %d, want %d", text, got, want)
		}
	}
}

func TestSettingNullIsSavedAndShown(t *testing.T) {
	home := config.Home{Dir: t.TempDir()}
	if err := config.Set(home, "runtime.nofile_soft_limit", "null"); err != nil {
		t.Fatal(err)
	}
	cfg, err := config.NewSource(home).Current()
	if shown, _ := cfg.Shown("runtime.nofile_soft_limit"); err != nil || shown != "null" || configured(home) != 0 {
		t.Errorf("shown as %q, limit %d, error %v", shown, configured(home), err)
	}
}
