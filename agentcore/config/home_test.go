package config

import (
	"path/filepath"
	"testing"
)

func TestFindHome(t *testing.T) {
	root := t.TempDir()
	work, play := filepath.Join(root, "profiles", "work"), filepath.Join(root, "profiles", "play")
	write(t, filepath.Join(work, ".env"), "")
	write(t, filepath.Join(play, ".env"), "")
	const fails = ""
	for _, c := range []struct{ variable, active, flag, want string }{
		{" " + root + " ", "", "", root},
		{root, "default\n", "", root},
		{root, "\uFEFFwork\r\n", "", work},
		{root, "work", "play", play},
		{play, "work", "", play},
		{play, "work", "default", root},
		{root, "gone", "", fails},
		{root, "", "gone", fails},
		{root, "", "../profiles/work", fails},
	} {
		t.Setenv("HERMES_HOME", c.variable)
		write(t, filepath.Join(root, "active_profile"), c.active)
		got, err := FindHome(c.flag)
		if (err != nil) != (c.want == fails) || err == nil && got != (Home{Dir: c.want, Root: root}) {
			t.Errorf("%+v: got %+v, error %v", c, got, err)
		}
	}
}
