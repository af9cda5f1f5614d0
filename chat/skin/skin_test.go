package skin

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hermes-acp/agentcore/config"
)

func homeWith(t *testing.T, files map[string]string) config.Home {
	home := config.Home{Dir: t.TempDir()}
	if err := os.Mkdir(folder(home), 0o700); err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder(home), name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return home
}

func TestEverySkinIsFilledInFromTheDefault(t *testing.T) {
	home := homeWith(t, map[string]string{"neon.yaml": "\ufeffcolors:\r\n  ui_ok: '#0F0'\r\n  unknown: x\r\n"})
	for name := range strings.FieldsSeq("default ares mono slate daylight warm-lightmode poseidon sisyphus charizard neon") {
		s, err := Load(home, name)
		if err != nil || s.Name != name || s.Colors.Warn == "" || s.Branding.Welcome == "" || name == "neon" && s.Colors.OK != "#0F0" {
			t.Errorf("%s: %+v, %v", name, s, err)
		}
	}
}

func TestABrokenSkinIsNamedAndHidesNoOther(t *testing.T) {
	home := homeWith(t, map[string]string{"bad.yaml": "colors:\n  ui_ok: grass\n", "good.yaml": ""})
	if _, err := Load(home, "bad"); err == nil || !strings.Contains(err.Error(), "bad.yaml: line 2") {
		t.Errorf("error: %v", err)
	}
	if _, err := Load(home, "../skins/good"); err == nil {
		t.Error("a path was taken for a name")
	}
	if got, want := len(List(home)), len(Builtins())+2; got != want {
		t.Errorf("%d skins, want %d", got, want)
	}
}
