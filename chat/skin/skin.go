// Package skin reads the colours and words of the terminal front end.
package skin

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"gopkg.in/yaml.v3"

	"hermes-acp/agentcore/config"
	"hermes-acp/internal/textfile"
)

// Default names the skin that fills in whatever another leaves out.
const Default = "default"

const maxFileSize = 1 << 20

//go:embed builtin.yaml
var builtinYAML []byte

// Skin has the keys of upstream's skins/NAME.yaml that we draw. Its texts are
// as the file has them, so they are not yet safe to print.
type Skin struct {
	Name, Description string
	Colors            struct {
		Border Color `yaml:"banner_border"`
		Title  Color `yaml:"banner_title"`
		Code   Color `yaml:"banner_accent"`
		Accent Color `yaml:"ui_accent"`
		OK     Color `yaml:"ui_ok"`
		Error  Color `yaml:"ui_error"`
		Warn   Color `yaml:"ui_warn"`
	}
	Spinner struct {
		WaitingFaces  []string `yaml:"waiting_faces"`
		ThinkingFaces []string `yaml:"thinking_faces"`
		Verbs         []string `yaml:"thinking_verbs"`
		Wings         [][2]string
	}
	Branding struct {
		AgentName        string `yaml:"agent_name"`
		Welcome, Goodbye string
		ResponseLabel    string `yaml:"response_label"`
		PromptSymbol     string `yaml:"prompt_symbol"`
		HelpHeader       string `yaml:"help_header"`
	}
	ToolPrefix string            `yaml:"tool_prefix"`
	ToolEmojis map[string]string `yaml:"tool_emojis"`
}

// Color is written as #rgb or #rrggbb.
type Color string

// UnmarshalYAML implements [yaml.Unmarshaler].
func (c *Color) UnmarshalYAML(node *yaml.Node) error {
	digits, ok := strings.CutPrefix(strings.ToLower(node.Value), "#")
	if !ok || strings.Trim(digits, "0123456789abcdef") != "" || len(digits) != 3 && len(digits) != 6 || ansi.XParseColor(node.Value) == nil {
		return fmt.Errorf(`line %d: %q is not a colour. Write one like "#c8921e"`, node.Line, node.Value)
	}
	*c = Color(node.Value)
	return nil
}

// Builtins returns the skins that need no file, the default first.
func Builtins() []*Skin {
	var nodes []yaml.Node
	err := yaml.Unmarshal(builtinYAML, &nodes)
	skins := make([]*Skin, len(nodes))
	for i, node := range nodes {
		skins[i] = new(Skin)
		err = errors.Join(err, nodes[0].Decode(skins[i]), node.Decode(skins[i]))
	}
	if err != nil {
		panic(err)
	}
	return skins
}

// Load returns a skin. A file in the home wins over a built-in one of that name.
func Load(home config.Home, name string) (*Skin, error) {
	builtins := Builtins()
	path := filepath.Join(folder(home), filepath.Base(name)+".yaml")
	text, err := textfile.Read(path, maxFileSize)
	if errors.Is(err, fs.ErrNotExist) || name != filepath.Base(name) {
		if i := slices.IndexFunc(builtins, func(s *Skin) bool { return s.Name == name }); i >= 0 {
			return builtins[i], nil
		}
		return nil, fmt.Errorf("There is no skin %q. /skin lists them.", name)
	}
	custom := builtins[0]
	custom.Description = ""
	if err == nil {
		err = yaml.Unmarshal([]byte(text), custom)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	custom.Name = name
	return custom, nil
}

// List returns every skin. A broken one is described by its fault.
func List(home config.Home) []*Skin {
	skins := Builtins()
	entries, _ := os.ReadDir(folder(home)) // Most homes have no such folder.
	for _, entry := range entries {
		name, ok := strings.CutSuffix(entry.Name(), ".yaml")
		if !ok {
			continue
		}
		custom, err := Load(home, name)
		if err != nil {
			custom = &Skin{Name: name, Description: err.Error()}
		}
		skins = append(slices.DeleteFunc(skins, func(s *Skin) bool { return s.Name == name }), custom)
	}
	return skins
}

func folder(home config.Home) string { return filepath.Join(home.Dir, "skins") }
