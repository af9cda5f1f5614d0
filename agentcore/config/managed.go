package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"gopkg.in/yaml.v3"
)

// CheckUnmanaged refuses a home whose settings a package manager writes.
func (h Home) CheckUnmanaged() error {
	reason := "HERMES_MANAGED is set"
	if strings.TrimSpace(os.Getenv("HERMES_MANAGED")) == "" {
		marker := filepath.Join(h.Dir, ".managed")
		if _, err := os.Stat(marker); err != nil {
			return nil //nolint:nilerr // no marker
		}
		reason = marker + " exists"
	}
	return fmt.Errorf("this installation is managed (%s). Change its settings where they are generated, such as in your Nix configuration", reason)
}

// managedDir holds an administrator's config.yaml and .env, which win over the user's.
func managedDir() string {
	return cmp.Or(strings.TrimSpace(os.Getenv("HERMES_MANAGED_DIR")), "/etc/hermes")
}

type managedFiles struct{ yaml, env watchedFile }

func newManagedFiles() managedFiles {
	dir := Home{Dir: managedDir()}
	return managedFiles{yaml: watchedFile{path: dir.ConfigFile()}, env: watchedFile{path: dir.EnvFile()}}
}

func (m *managedFiles) refresh() error {
	if _, err := os.Stat(filepath.Dir(m.yaml.path)); err != nil { // as on most machines
		m.yaml.set("")
		m.env.set("")
		return nil //nolint:nilerr // nothing is pinned
	}
	return errors.Join(m.yaml.refresh(), m.env.refresh())
}

func (m *managedFiles) parse() (p pins, err error) {
	if p.root, err = parseYAML(m.yaml.text); err != nil {
		return p, broken(m.yaml.path, err)
	}
	if p.env, err = parseDotEnv(m.env.text); err != nil {
		return p, broken(m.env.path, err)
	}
	return p, nil
}

// pins are the administrator's settings and variables.
type pins struct {
	root *yaml.Node
	env  map[string]string
}

func (p pins) has(key string) bool {
	_, variable := p.env[key]
	return variable || descend(p.root, strings.Split(key, ".")) != nil
}
