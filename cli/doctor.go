package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/provider"
	"hermes-acp/agentcore/setup"
	"hermes-acp/agentcore/state"
	"hermes-acp/internal/logfile"
	"hermes-acp/internal/version"
)

// report prints findings as they come, and counts the faults.
type report struct{ faults int }

func (*report) warn(format string, args ...any) { say("! "+format, args...) }

// check prints the error, or else what went well.
func (r *report) check(err error, format string, args ...any) bool {
	if err != nil {
		r.faults++
		say("✗ %v", err)
		return false
	}
	say("✓ "+format, args...)
	return true
}

func (r *report) verdict() error {
	if r.faults > 0 {
		return fmt.Errorf("%d of the checks failed", r.faults)
	}
	return nil
}

// Doctor checks the settings, the model, the history and the installation.
func Doctor(ctx context.Context, home config.Home, offline bool) error {
	say("%s %s on %s/%s\nHome: %s\nLog:  %s\n", version.Name, version.Number, runtime.GOOS, runtime.GOARCH, home.Dir, logfile.Path(home))
	var r report
	cfg, model := r.checkConfig(home)
	if model != nil && !offline {
		r.check(setup.Test(ctx, model), "The model answers")
	}
	if info, err := os.Stat(home.EnvFile()); err == nil && runtime.GOOS != "windows" && info.Mode()&0o044 != 0 {
		r.warn("Others may read %s. Restrict it with chmod 600", home.EnvFile())
	}
	r.checkHistory(ctx, cfg)
	r.checkProgram()
	return r.verdict()
}

func (r *report) checkConfig(home config.Home) (*config.Config, *provider.Model) {
	cfg, err := load(home)
	if !r.check(err, "config.yaml and .env load") {
		return cfg, nil
	}
	warnings, unread := cfg.Review()
	for _, warning := range warnings {
		r.warn("%s", warning)
	}
	if len(unread) > 0 {
		say("  Kept for Hermes Agent, and not read here: %s", strings.Join(unread, ", "))
	}
	var moves []string
	_, _ = config.Preview(home, func(d *config.Draft) (err error) { // A managed home cannot be migrated.
		moves, err = d.Migrate()
		return err
	})
	for _, move := range moves {
		r.warn("%s. Run: hermes-acp config migrate", move)
	}
	model, err := provider.Resolve(cfg, "")
	if err != nil {
		r.check(fmt.Errorf("%w\n  To choose a model, run: hermes-acp setup", err), "")
		return cfg, nil
	}
	r.check(nil, "The model is %s at %s", model.ID(), model.BaseURL)
	return cfg, model
}

func (r *report) checkHistory(ctx context.Context, cfg *config.Config) {
	if _, err := os.Stat(state.Path(cfg.Home())); errors.Is(err, os.ErrNotExist) {
		r.check(nil, "There is no history yet")
		return
	}
	var journal string
	db, err := state.Open(ctx, cfg)
	if err == nil {
		defer db.Close()
		journal, err = db.Check(ctx)
	}
	want := strings.ToLower(state.JournalMode.Get(cfg))
	if r.check(err, "state.db is sound, in %s mode", journal) && state.JournalMode.IsSet(cfg) && journal != want {
		r.warn("database.journal_mode is %s. Run: hermes-acp sessions set-journal-mode %[1]s\n  The file is held by %s", want, state.Holders(cfg.Home()))
	}
}

func (r *report) checkProgram() {
	self, _ := os.Executable()
	if found, err := exec.LookPath("hermes-acp"); err == nil {
		ours, _ := os.Stat(self)
		if theirs, _ := os.Stat(found); !os.SameFile(ours, theirs) {
			r.warn("The hermes-acp on PATH is another file, %s. Give editors the full path %s", found, self)
		}
	}
	if _, err := exec.LookPath("git"); err != nil {
		r.warn("git is not on PATH. Rollback works without it, but skills cannot be installed from a URL")
	}
}
