package config

import (
	"maps"
	"strings"
	"testing"
)

const removal = "<unset>"

var edits = []struct{ name, before, key, value, after string }{
	{"new file", "", "a.b", "1", "a:\n  b: 1\n"},
	{"only comments", "# hi", "a", "x", "# hi\na: x\n"},
	{"value", "# top\n\na:\n    b: \"x # y\"   # why\n\n    c: ${KEY} # 🙂\n", "a.b", "z", "# top\n\na:\n    b: z   # why\n\n    c: ${KEY} # 🙂\n"},
	{"new entry", "a:\n    b: 1\n\n# next\nc: 2\n", "a.d.e", "on", "a:\n    b: 1\n    d:\n      e: true\n\n# next\nc: 2\n"},
	{"CRLF", "a:\r\n  b: 1 # c\r\n", "a.c", "010", "a:\r\n  b: 1 # c\r\n  c: 10\r\n"},
	{"empty section", "a: # c\nb: {}\n", "a.x", "1", "a: # c\n  x: 1\nb: {}\n"},
	{"flow", "a: {b: 1} # c\n", "a.c", "2", "a: {b: 1, c: 2} # c\n"},
	{"block text", "a: |\n  x\n  # y\n# z\nb: 1\n", "a", "n", "a: n\n# z\nb: 1\n"},
	{"in a list", "a:\n- n: 1 # c\n  m: 2\n- n: 3\n", "a.0.n", "5", "a:\n- n: 5 # c\n  m: 2\n- n: 3\n"},
	{"added in a list", "a:\n- n: 1\n- n: 3\n", "a.0.m", "5", "a:\n- n: 1\n  m: 5\n- n: 3\n"},
	{"merged", "x: &x\n  b: 1\na:\n  <<: *x\n  c: 1\n", "a.d", "2", "x: &x\n  b: 1\na:\n  <<: *x\n  c: 1\n  d: 2\n"},
	{"short model", "model: m # c\n", "model.provider", "p", "model: # c\n  default: m\n  provider: p\n"},
	{"long model", "model:\n  provider: p\n", "model", "m", "model:\n  provider: p\n  default: m\n"},
	{"date", "", "a", "2020-01-01", "a: \"2020-01-01\"\n"},
	{"unset", "a:\n  # c\n  b:\n  - 1\n\nd: 1\n", "a.b", removal, "  # c\n\nd: 1\n"},
	{"unset twice", "a: 1\nb: 2\na: 3\n", "a", removal, "b: 2\n"},
	{"unset item", "a:\n- 1\n- 2 # c\n", "a.0", removal, "a:\n- 2 # c\n"},
	{"unset nothing", "a: 1\n", "b.c", removal, "a: 1\n"},
	{"variable", "# c\r\nexport A='x # y' # why\r\nB=2\r\nA=3", "A", `a "b"`, "# c\r\n# why\r\nexport A=\"a \\\"b\\\"\"\r\nB=2\r\n"},
	{"new variable", "A=1", "b_api_key", "k", "A=1\nB_API_KEY=k\n"},
	{"unset variable", "A=\"1\n2\"\nB=2\n", "A", removal, "B=2\n"},
}

func edited(before, key, value string) (string, error) {
	d := &Draft{}
	file := &d.yaml
	if _, ok := Variable(key); ok {
		file = &d.env
	}
	file.text = before
	var err error
	if value == removal {
		err = d.Unset(key)
	} else {
		err = d.Set(key, value)
	}
	return file.text, err
}

func TestOnlyTheEntryChanges(t *testing.T) {
	for _, e := range edits {
		if got, err := edited(e.before, e.key, e.value); err != nil || got != e.after {
			t.Errorf("%s: got %q, %v; want %q", e.name, got, err, e.after)
		}
	}
}

func TestEditsThatWouldLoseSomethingAreRefused(t *testing.T) {
	for key, before := range map[string]string{"x.b": "x: &x\n  b: 1\na: *x\n", "a": "a:\n  b: 1\n", "l.2": "l: [1]\n", "a..b": "", "PATH": ""} {
		if got, err := edited(before, key, "2"); err == nil || got != before {
			t.Errorf("setting %s in %q gave %q, %v", key, before, got, err)
		}
	}
}

func FuzzEdit(f *testing.F) {
	for _, e := range edits {
		f.Add(e.before, e.key, e.value)
	}
	f.Fuzz(func(t *testing.T, before, key, value string) {
		if name, ok := Variable(key); ok {
			fuzzVariable(t, before, name, value)
			return
		}
		old, err := parseYAML(before)
		if err != nil {
			return
		}
		after, err := edited(before, key, value)
		if err != nil {
			return
		}
		root, err := parseYAML(after)
		if err != nil {
			t.Fatalf("%q does not parse: %v", after, err)
		}
		if old == nil {
			return
		}
		section, _, _ := strings.Cut(key, ".")
		for _, e := range entries(old) {
			if e.key.Value != section && section != "<<" && !sameData(e.value, descend(root, []string{e.key.Value})) {
				t.Fatalf("%s changed in %q", e.key.Value, after)
			}
		}
	})
}

func fuzzVariable(t *testing.T, before, name, value string) {
	after, err := edited(before, name, value)
	if err != nil || strings.Contains(before+value, "${") {
		return
	}
	want, _ := parseDotEnv(before)
	if want[name] = strings.Trim(value, "\r\n"); value == removal {
		delete(want, name)
	}
	got, err := parseDotEnv(after)
	if err != nil || !maps.Equal(got, want) {
		t.Fatalf("%q reads as %q, %v; want %q", after, got, err, want)
	}
}
