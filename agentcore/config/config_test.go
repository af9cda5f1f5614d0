package config

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

type server struct {
	Key   string         `yaml:"api_key"`
	Limit *int           `yaml:"limit"`
	Body  map[string]any `yaml:"extra_body"`
}

var (
	model        = Declare("model", "", "")
	modelDefault = Declare("model.default", "", "")
	mode         = Declare("approvals.mode", "manual", "")
	deny         = Declare[[]string]("approvals.deny", nil, "")
	turns        = Declare("agent.max_turns", 90, "")
	enabled      = Declare("checkpoints.enabled", true, "")
	servers      = Declare[map[string]server]("providers", nil, "")
)

var testEnv = map[string]string{"N": "7", "NO": "no", "ZEROS": "007", "NULL": "null", "NESTED": "${N}", "SECRET": "sk-12345"}

func expect[T any](t *testing.T, text string, key Key[T], want T) {
	t.Helper()
	c, err := Parse(Home{}, text, testEnv)
	if err != nil {
		t.Errorf("%q: %v", text, err)
	} else if got := key.Get(c); !reflect.DeepEqual(got, want) {
		t.Errorf("%q: got %#v, want %#v", text, got, want)
	}
}

func TestUnsetKeysHaveTheirDefault(t *testing.T) {
	for _, text := range []string{"", "# nothing", "---\n", "unknown: [1]", "agent:", "agent: []", "agent: {max_turns: ~}", "agent: {max_turns: ''}"} {
		expect(t, text, turns, 90)
	}
}

func TestYAMLIsReadAsUpstreamReadsIt(t *testing.T) {
	expect(t, "approvals: {mode: off}", mode, "off")
	expect(t, "checkpoints: {enabled: Off}", enabled, false)
	expect(t, "agent: {max_turns: 1_000}", turns, 1000)
	expect(t, "agent: {max_turns: 1}\nagent: {max_turns: 2}", turns, 2)
	expect(t, "a: &a {max_turns: 3}\nb: &b {max_turns: 4}\nagent: {<<: [*a, *b]}", turns, 3)
	expect(t, "a: &a {max_turns: 3}\nagent: {max_turns: 5, <<: *a}", turns, 5)
	expect(t, "providers: {x: {extra_body: {think: off, word: 'off', id: '${N}'}}}", servers,
		map[string]server{"x": {Body: map[string]any{"think": false, "word": "off", "id": "7"}}})
}

func TestKeysMayOverlap(t *testing.T) {
	expect(t, "model: a", model, "a")
	expect(t, "model: a", modelDefault, "")
	expect(t, "model: {default: b}", model, "")
	expect(t, "model: {default: b}", modelDefault, "b")
}

func TestVariablesExpandInValues(t *testing.T) {
	for written, want := range map[string]string{
		"a${N}b${env:N}": "a7b7", "$N": "$N", "${UNSET_NAME}": "${UNSET_NAME}", "${file:N}": "${file:N}",
		"${ZEROS}": "007", "${NULL}": "null", "${NESTED}": "${N}", "${N": "${N",
	} {
		expect(t, "model: "+written, model, want)
	}
	expect(t, `agent: {max_turns: "${N}"}`, turns, 7)
	expect(t, "checkpoints:\n  enabled: ${NO}", enabled, false)
	expect(t, "providers: {'${N}': {api_key: '${SECRET}', limit: '${N}'}}", servers, map[string]server{"${N}": {Key: "sk-12345", Limit: new(7)}})
}

func TestErrorsNameTheLineAndNoValue(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i+1, i+1, i, i)
	}
	for text, want := range map[string]string{
		"a: b: c":                                   "line 1: not valid YAML",
		"a: 1\nb:\n  c: 1\n  d: 2\n e: 3\nf: 4":     "line 5: not valid YAML",
		"a: 1\nb: [1, 2\nc: 3":                      "line 2: not valid YAML",
		"a: 1\nb: *sk-12345":                        "line 2: not valid YAML",
		"sk-12345":                                  "line 1: expected settings",
		"\nagent:\n  max_turns: sk-12345":           "line 3: agent.max_turns must be a number",
		"agent:\n  max_turns: ${SECRET}":            "check the variable",
		"approvals: off":                            "line 1: approvals must be a section",
		"approvals:\n  deny: sk-12345":              "line 2: approvals.deny must be a list",
		"model: [sk-12345]":                         "line 1: model must be text",
		"providers:\n  x:\n    limit: sk-12345\n":   "line 3: providers must be",
		"providers: &loop {x: {extra_body: *loop}}": "counting aliases",
		bomb: "counting aliases",
	} {
		_, err := Parse(Home{}, text, testEnv)
		if got := fmt.Sprint(err); !strings.Contains(got, "config.yaml") || !strings.Contains(got, want) || strings.Contains(got, "sk-") {
			t.Errorf("%.60q: got %s, want %q", text, got, want)
		}
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestSourceFollowsEditsAndKeepsTheLastGoodSnapshot(t *testing.T) {
	home := Home{Dir: t.TempDir()}
	source := NewSource(home)
	for _, step := range []struct {
		path, text, want string
		broken           bool
	}{
		{home.ConfigFile(), "a: b: c", "", true},
		{home.ConfigFile(), "\uFEFFapprovals:\r\n  deny: ['${RULE}']\r\n", "${RULE}", false},
		{home.EnvFile(), "RULE=a", "a", false},
		{home.EnvFile(), "RULE=b", "b", false},
		{home.EnvFile(), "\xff\xfeR\x00U\x00L\x00E\x00=\x00c\x00\r\x00\n\x00", "c", false},
		{home.EnvFile(), "RULE='d", "c", true},
		{home.EnvFile(), "RULE=e", "e", false},
		{home.ConfigFile(), "approvals: [", "e", true},
	} {
		write(t, step.path, step.text)
		c, err := source.Current()
		again, errAgain := source.Current()
		if got := strings.Join(deny.Get(c), ","); got != step.want || (err != nil) != step.broken {
			t.Errorf("%q: got %q, error %v", step.text, got, err)
		}
		if again != c || (errAgain != nil) != step.broken {
			t.Errorf("%q: a second look differs, error %v", step.text, errAgain)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("a: &a {limit: '${N}'}\nproviders: {x: {<<: *a, extra_body: {b: [on]}}}")
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := Parse(Home{}, text, testEnv); (c == nil) == (err == nil) {
			t.Errorf("got %v and error %v", c, err)
		}
	})
}
