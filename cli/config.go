package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/provider"
)

func load(home config.Home) (*config.Config, error) { return config.NewSource(home).Current() }

// ShowConfig prints what both files set.
func ShowConfig(home config.Home) error {
	cfg, err := load(home)
	if err != nil {
		return err
	}
	settings, _ := cfg.Shown("")
	say("# %s\n%s\n\n# %s", home.ConfigFile(), cmp.Or(settings, "# Nothing is set. Start with: hermes-acp setup"), home.EnvFile())
	for _, name := range slices.Sorted(maps.Keys(cfg.DotEnv())) {
		value, _ := cfg.Shown(name)
		say("%s=%s", name, value)
	}
	return nil
}

// GetConfig prints the value in force.
func GetConfig(home config.Home, key string) error {
	cfg, err := load(home)
	if err != nil {
		return err
	}
	value, found := cfg.Shown(key)
	if !found {
		return fmt.Errorf("%s is not set.%s", key, didYouMean(key))
	}
	say("%s", value)
	warnIfUnread(key)
	return nil
}

func isUnread(key string) bool {
	_, variable := config.Variable(key)
	return !variable && !config.IsKnown(key)
}

func didYouMean(key string) string {
	if meant, _ := config.Suggest(key); meant != "" && isUnread(key) {
		return " Did you mean " + meant + "?"
	}
	return ""
}

func warnIfUnread(key string) {
	if isUnread(key) {
		note("hermes-acp does not read %s, though Hermes Agent may.%s", key, didYouMean(key))
	}
}

func fileOf(home config.Home, key string) string {
	if _, ok := config.Variable(key); ok {
		return home.EnvFile()
	}
	return home.ConfigFile()
}

// SetConfig stores a value. Force accepts a key that looks mistaken.
func SetConfig(home config.Home, key, value string, force bool) error {
	if _, misplaced := config.Suggest(key); misplaced && isUnread(key) && !force {
		return fmt.Errorf("%s is not a setting.%s Add --force to save it anyway", key, didYouMean(key))
	}
	if err := config.Set(home, key, value); err != nil {
		return err
	}
	say("Set %s in %s", key, fileOf(home, key))
	if !force {
		warnIfUnread(key)
	}
	return nil
}

// UnsetConfig removes a value.
func UnsetConfig(home config.Home, key string) error {
	err := config.Edit(home, func(d *config.Draft) error {
		if !d.Has(key) {
			return fmt.Errorf("%s is not set in %s.%s", key, fileOf(home, key), didYouMean(key))
		}
		return d.Unset(key)
	})
	if err == nil {
		say("Removed %s from %s", key, fileOf(home, key))
	}
	return err
}

// EditConfig opens config.yaml in the user's editor, and checks it afterwards.
func EditConfig(ctx context.Context, home config.Home) error {
	if err := home.CheckUnmanaged(); err != nil {
		return err
	}
	if err := os.MkdirAll(home.Dir, 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(home.ConfigFile(), os.O_RDONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_ = file.Close()
	editor := strings.TrimSpace(cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR")))
	cmd := exec.CommandContext(ctx, "sh", "-c", cmp.Or(editor, "vi")+` "$1"`, "sh", home.ConfigFile())
	if runtime.GOOS == "windows" {
		words := append(strings.Fields(cmp.Or(editor, "notepad")), home.ConfigFile())
		cmd = exec.CommandContext(ctx, words[0], words[1:]...)
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("the editor failed: %w. Set EDITOR to one that is installed", err)
	}
	cfg, err := load(home)
	if err != nil {
		return err
	}
	warnings, _ := cfg.Review()
	for _, warning := range warnings {
		note("! %s", warning)
	}
	say("%s loads", home.ConfigFile())
	return nil
}

// CheckConfig reports mistakes in the settings, without using the network.
func CheckConfig(home config.Home) error {
	var r report
	r.checkConfig(home)
	return r.verdict()
}

// MigrateConfig moves older keys to today's, and asks for a model if there is none.
func MigrateConfig(ctx context.Context, home config.Home) error {
	var moves []string
	err := config.Edit(home, func(d *config.Draft) (err error) {
		moves, err = d.Migrate()
		return err
	})
	if err != nil {
		return err
	}
	say("%s", cmp.Or(strings.Join(moves, "\n"), "No setting has an older name."))
	cfg, err := load(home)
	if err != nil {
		return err
	}
	if _, err := provider.Resolve(cfg, ""); errors.Is(err, provider.ErrNotSetUp) && isInteractive() {
		return SetupModel(ctx, home, SetupOptions{})
	}
	return nil
}
