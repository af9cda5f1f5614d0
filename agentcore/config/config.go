// Package config finds the Hermes home and reads its config.yaml and .env.
// A setting is declared, like a flag, by the package that uses it.
package config

import (
	"fmt"
	"maps"
	"os"

	"gopkg.in/yaml.v3"
)

// Config is an immutable snapshot of config.yaml and .env.
type Config struct {
	home   Home
	dotEnv map[string]string
	// root is the file as written, with no variable expanded. It is nil for an empty file.
	root *yaml.Node
	// settings holds the value of each declared key by its index, or nil if unset.
	settings []any
}

// Parse makes a snapshot from the text of a config.yaml and the variables of a .env.
func Parse(home Home, text string, env map[string]string) (*Config, error) {
	root, err := parseYAML(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w. Fix the file and try again", home.ConfigFile(), err)
	}
	c := &Config{home: home, dotEnv: maps.Clone(env), root: root}
	for _, key := range declared() {
		value, err := c.read(key)
		if err != nil {
			return nil, fmt.Errorf("%s: %w. Fix the file and try again", home.ConfigFile(), err)
		}
		c.settings = append(c.settings, value)
	}
	return c, nil
}

// Home returns the home that the snapshot was read from.
func (c *Config) Home() Home { return c.home }

// Env returns a variable from .env or, failing that, the process environment.
func (c *Config) Env(name string) string {
	value, _ := lookupEnv(c.dotEnv, name)
	return value
}

// DotEnv returns a copy of the variables that .env sets.
func (c *Config) DotEnv() map[string]string { return maps.Clone(c.dotEnv) }

func lookupEnv(dotEnv map[string]string, name string) (string, bool) {
	if value, ok := dotEnv[name]; ok {
		return value, true
	}
	return os.LookupEnv(name)
}
