// Package logfile keeps a rotated log that several processes share.
package logfile

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gofrs/flock"

	"hermes-acp/agentcore/config"
	"hermes-acp/internal/redact"
)

var (
	level   = config.Declare("logging.level", "INFO", "The least that is logged: DEBUG, INFO, WARNING or ERROR.")
	sizeMB  = config.Declare("logging.max_size_mb", 5.0, "Size at which the log is rotated, in MB.")
	backups = config.Declare("logging.backup_count", 3, "How many rotated logs are kept.")
)

// Path returns where a home's log is.
func Path(home config.Home) string { return filepath.Join(home.Dir, "logs", "hermes-acp.log") }

// New returns a logger that touches no file until it is first used.
func New(home config.Home) *slog.Logger {
	source := config.NewSource(home)
	f := &file{path: Path(home), config: func() *config.Config {
		cfg, _ := source.Current() // Broken settings are reported where they matter.
		return cfg
	}}
	return slog.New(slog.NewTextHandler(f, &slog.HandlerOptions{Level: f})).With("pid", os.Getpid())
}

type file struct {
	path   string
	config func() *config.Config

	once  sync.Once
	level slog.Level
}

func (f *file) Level() slog.Level {
	f.once.Do(func() {
		name := strings.NewReplacer("WARNING", "WARN", "CRITICAL", "ERROR").Replace(strings.ToUpper(level.Get(f.config())))
		_ = f.level.UnmarshalText([]byte(name)) // An unknown level leaves INFO.
	})
	return f.level
}

// Write appends one record. It holds no file open between records, so any process may rotate.
func (f *file) Write(record []byte) (int, error) {
	cfg, text := f.config(), string(record)
	for name, value := range cfg.DotEnv() {
		if redact.IsSecretName(name) && len(value) >= 8 {
			text = strings.ReplaceAll(text, value, "***")
		}
	}
	if err := os.MkdirAll(filepath.Dir(f.path), 0o700); err != nil {
		return 0, err
	}
	lock := flock.New(f.path + ".lock")
	if err := lock.Lock(); err != nil {
		return 0, err
	}
	defer lock.Close()
	if info, err := os.Stat(f.path); err == nil && float64(info.Size()+int64(len(text))) > cmp.Or(sizeMB.Get(cfg), 5)*(1<<20) {
		f.rotate(min(backups.Get(cfg), 100))
	}
	out, err := os.OpenFile(f.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return 0, err
	}
	_, err = out.WriteString(redact.Text(text))
	return len(record), errors.Join(err, out.Close())
}

// rotate ignores failures: backups may be missing, and a long log is better than a lost record.
func (f *file) rotate(keep int) {
	if keep <= 0 {
		_ = os.Remove(f.path)
		return
	}
	for n := keep; n > 1; n-- {
		_ = os.Rename(fmt.Sprint(f.path, ".", n-1), fmt.Sprint(f.path, ".", n))
	}
	_ = os.Rename(f.path, f.path+".1")
}
