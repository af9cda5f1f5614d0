package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"
	"time"

	"gopkg.in/yaml.v3"

	"hermes-acp/internal/textfile"
)

const (
	maxFileBytes = 4 << 20
	// clockTick is the coarsest file time in use (FAT's). A file this fresh can
	// change again and keep its time.
	clockTick = 2 * time.Second
)

// Source follows a home's config.yaml and .env as they change. It is safe for concurrent use.
type Source struct {
	mu        sync.Mutex
	yaml, env watchedFile
	managed   managedFiles
	// override holds the settings that win over every file.
	override *yaml.Node
	good     *Config
	err      error
}

// NewSource returns a Source that has read nothing yet.
func NewSource(home Home) *Source {
	return &Source{
		yaml:    watchedFile{path: home.ConfigFile()},
		env:     watchedFile{path: home.EnvFile()},
		managed: newManagedFiles(),
		good:    &Config{home: home},
	}
}

// Override fixes a setting, whatever the files say. Call it before Current.
func (s *Source) Override(key, text string) {
	s.override, _ = with(s.override, strings.Split(key, "."), textNode(text)) // Only a path into a list can fail.
}

// Current returns the settings as they are now: the same snapshot for as long
// as the files stay the same. While a file is broken it returns an error along
// with the last good snapshot, or an empty one.
func (s *Source) Current() (*Config, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := errors.Join(s.yaml.refresh(), s.env.refresh(), s.managed.refresh()); err != nil {
		return s.good, fmt.Errorf("cannot read the settings: %w", err)
	}
	changed := false
	for _, file := range [...]*watchedFile{&s.yaml, &s.env, &s.managed.yaml, &s.managed.env} {
		changed, file.changed = changed || file.changed, false
	}
	if changed {
		s.err = s.load()
	}
	return s.good, s.err
}

func (s *Source) load() error {
	pinned, err := s.managed.parse()
	if err != nil {
		return err
	}
	pinned.root = overlay(pinned.root, s.override)
	config, err := load(s.good.home, s.yaml.text, s.env.text, pinned)
	if err == nil {
		s.good = config
	}
	return err
}

// watchedFile keeps a file's text. A missing file is an empty one.
type watchedFile struct {
	path, text string
	changed    bool
	// settled is the file that text came from, unless it was too fresh to trust.
	settled fs.FileInfo
}

func (f *watchedFile) refresh() error {
	info, err := os.Stat(f.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		f.set("")
		return nil
	case err != nil:
		return err
	case f.settled != nil && os.SameFile(f.settled, info) && f.settled.Size() == info.Size() && f.settled.ModTime().Equal(info.ModTime()):
		return nil
	case info.Size() > maxFileBytes:
		return fmt.Errorf("%s is larger than %d MiB", f.path, maxFileBytes>>20)
	}
	data, err := os.ReadFile(f.path)
	if err != nil {
		return err
	}
	f.set(loneCRAsLF(textfile.Text(data)))
	if time.Since(info.ModTime()) > clockTick {
		f.settled = info
	}
	return nil
}

func (f *watchedFile) set(text string) {
	f.changed = f.changed || text != f.text
	f.text, f.settled = text, nil
}

// loneCRAsLF ends a line at a bare carriage return, as upstream's readers do.
func loneCRAsLF(text string) string {
	if !strings.Contains(text, "\r") {
		return text
	}
	return strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(text)
}
