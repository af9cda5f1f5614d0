// Package bench times ACP agents. It plays the editor, and the scripted model answers at once,
// so what is left is the agent's own time.
package bench

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"hermes-acp/internal/scripted"
)

// KnownAgents is the built-in file of agents.
//
//go:embed agents.yaml
var KnownAgents []byte

// Agent says how to point one agent at the scripted model. Its strings may hold ${VARIABLES}.
type Agent struct {
	ID, Name string
	Command  []string
	Env      map[string]string
	Files    map[string]string // by path in the agent's home
	Write    ToolCall          // creates ${FILE}, holding ${LINE}
	Run      ToolCall          // runs ${COMMAND}
}

// ToolCall is a call of one of the agent's own tools.
type ToolCall struct {
	Tool string
	Args map[string]any
}

// ParseAgents returns the agents of a file that have the given ids, in that order, or all if none is given.
func ParseAgents(file []byte, ids ...string) ([]Agent, error) {
	var all, chosen []Agent
	decoder := yaml.NewDecoder(bytes.NewReader(file))
	decoder.KnownFields(true)
	if err := decoder.Decode(&all); err != nil {
		return nil, fmt.Errorf("read the list of agents: %w", err)
	}
	var known []string
	for i, agent := range all {
		if agent.ID == "" || agent.Name == "" || len(agent.Command) == 0 || agent.Write.Tool == "" || agent.Run.Tool == "" {
			return nil, fmt.Errorf("agent %d needs an id, a name, a command, and a tool under both write and run", i+1)
		}
		known = append(known, agent.ID)
	}
	if len(ids) == 0 {
		return all, nil
	}
	for _, id := range ids {
		at := slices.Index(known, id)
		if at < 0 {
			return nil, fmt.Errorf("there is no agent %q: choose from %s", id, strings.Join(known, ", "))
		}
		chosen = append(chosen, all[at])
	}
	return chosen, nil
}

// ProvideBinary sets HERMES_ACP, if it is unset and an agent needs it, to a build in dir of the
// checkout that holds the working directory.
func ProvideBinary(agents []Agent, dir string) error {
	const variable = "HERMES_ACP"
	needs := func(agent Agent) bool { return slices.Contains(agent.Command, "${"+variable+"}") }
	if os.Getenv(variable) != "" || !slices.ContainsFunc(agents, needs) {
		return nil
	}
	binary := filepath.Join(dir, "hermes-acp")
	cmd := exec.Command("go", "build", "-o", binary, "hermes-acp/cmd/hermes-acp")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("build hermes-acp (run this in its checkout, or set %s to a binary): %w\n%s", variable, err, output)
	}
	return os.Setenv(variable, binary)
}

// variables fills in the strings of an agent, falling back on the environment. It keeps the first error.
type variables struct {
	values map[string]string
	err    error
}

func newVariables(home, url string) *variables {
	platform := runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1) // as npm names it
	return &variables{values: map[string]string{"HOME": home, "URL": url, "PLATFORM": platform}}
}

func (v *variables) expand(text string) string {
	return os.Expand(text, func(name string) string {
		value := cmp.Or(v.values[name], os.Getenv(name))
		if value == "" && v.err == nil {
			v.err = fmt.Errorf("the variable %s is not set: see docs/speed.md", name)
		}
		return value
	})
}

func (c ToolCall) step(values map[string]string) scripted.Step {
	args, v := maps.Clone(c.Args), variables{values: values}
	for name, value := range args {
		if text, ok := value.(string); ok {
			args[name] = v.expand(text)
		}
	}
	return scripted.Call(c.Tool, args)
}
