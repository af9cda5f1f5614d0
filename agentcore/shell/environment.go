package shell

import (
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// markVariable labels a command's processes, so that they can be found after
// they have left its process group.
const markVariable = "HERMES_ACP_JOB"

type environment map[string]string

// parseEnvironment reads NAME=value pairs, less those that describe one shell
// process and not the user's settings.
func parseEnvironment(pairs []string) environment {
	env := make(environment, len(pairs))
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		if os.PathSeparator == '\\' && strings.EqualFold(name, "PATH") {
			name = "PATH" // Windows spells it Path
		}
		switch name {
		case "", "_", "PWD", "OLDPWD", "SHLVL", "PS1", "PS2", markVariable:
		default:
			if !strings.HasPrefix(name, scriptPrefix) {
				env[name] = value
			}
		}
	}
	return env
}

func (e environment) pairs() []string {
	pairs := make([]string, 0, len(e))
	for name, value := range e {
		pairs = append(pairs, name+"="+value)
	}
	slices.Sort(pairs)
	return pairs
}

// remove ignores case, as Windows does when it looks a variable up.
func (e environment) remove(names []string) {
	unwanted := make(map[string]bool, len(names))
	for _, name := range names {
		unwanted[strings.ToUpper(name)] = true
	}
	maps.DeleteFunc(e, func(name, _ string) bool { return unwanted[strings.ToUpper(name)] })
}

// differences yields the names that a command set, changed or unset.
func (e environment) differences(after environment) iter.Seq[string] {
	return func(yield func(string) bool) {
		for name, value := range after {
			if old, had := e[name]; (!had || old != value) && !yield(name) {
				return
			}
		}
		for name := range e {
			// Some shells drop the names that they cannot spell.
			if _, has := after[name]; !has && syntax.ValidName(name) && !yield(name) {
				return
			}
		}
	}
}

func (e environment) expandHome(path string) string {
	if path != "~" && !strings.HasPrefix(path, "~/") {
		return path
	}
	home := e["HOME"]
	if !filepath.IsAbs(home) {
		home, _ = os.UserHomeDir()
	}
	return home + path[1:]
}

// exports are the changes that commands made. A nil value unsets its name.
type exports map[string]*string

func (x exports) applyTo(base environment) environment {
	env := maps.Clone(base)
	for name, value := range x {
		if value == nil {
			delete(env, name)
		} else {
			env[name] = *value
		}
	}
	return env
}

func (x exports) record(name string, base, after environment) {
	value, set := after[name]
	switch original, had := base[name]; {
	case set == had && value == original:
		delete(x, name)
	case set:
		x[name] = &value
	default:
		x[name] = nil
	}
}
