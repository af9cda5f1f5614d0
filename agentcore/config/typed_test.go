package config

import (
	"os"
	"strings"
	"testing"
)

var (
	typedShare = Declare("typed.share", 0.0, "For tests.")
	typedFlag  = Declare("typed.flag", false, "For tests.")
	typedLabel = Declare("typed.label", "", "For tests.")
)

func TestQuotedNumbersAndBareCarriageReturns(t *testing.T) {
	home := Home{Dir: t.TempDir()}
	for path, text := range map[string]string{home.ConfigFile(): "# mine\rtyped:\r  share: \"0.5\"\r  flag: 'true'\r", home.EnvFile(): "# keys\rFIRST=1\r"} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	check := func(label string) {
		t.Helper()
		cfg, err := NewSource(home).Current()
		if err != nil || typedShare.Get(cfg) != 0.5 || !typedFlag.Get(cfg) || typedLabel.Get(cfg) != label || cfg.Env("FIRST") != "1" {
			t.Fatalf("got %v and %v, error %v", cfg.settings, cfg.DotEnv(), err)
		}
	}
	check("")
	for key, value := range map[string]string{"typed.label": "007", "SECOND_ONE": "2"} {
		if err := Set(home, key, value); err != nil {
			t.Fatal(err)
		}
	}
	check("007")
}

func TestErrorsNameWhiteSpaceThatCannotBeSeen(t *testing.T) {
	for text, want := range map[string]string{"a:\n\tb: 1\n": "line 2 is indented with a tab", "a:\n  b:\u00a01\n  c: 2\n": "line 2 has a no-break space"} {
		if _, err := Parse(Home{}, text, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got the error %v, want %q", text, err, want)
		}
	}
}
