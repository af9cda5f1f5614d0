package config

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"hermes-acp/internal/durable"
	"hermes-acp/internal/sidelock"
	"hermes-acp/internal/textfile"
)

// Set stores a value as it would be typed on the command line: in .env if the
// key is a [Variable], else in config.yaml, as the type that the key has.
func Set(home Home, key, value string) error {
	return Edit(home, func(d *Draft) error { return d.Set(key, value) })
}

// SetValue stores any value that YAML can hold in config.yaml.
func SetValue(home Home, key string, value any) error {
	return Edit(home, func(d *Draft) error { return d.SetValue(key, value) })
}

// Unset removes a setting or variable. One that is not there is no error.
func Unset(home Home, key string) error {
	return Edit(home, func(d *Draft) error { return d.Unset(key) })
}

// Draft is config.yaml and .env with changes that are not yet saved.
type Draft struct {
	home      Home
	yaml, env draftFile
	pinned    pins
}

// Edit saves the changes that change makes, unless the result would not load.
// The rest of each file stays as it is, with its comments and ${VARIABLES}.
func Edit(home Home, change func(*Draft) error) error {
	if err := home.CheckUnmanaged(); err != nil {
		return err
	}
	private, err := home.EnsurePrivate()
	if err != nil {
		return err
	}
	return sidelock.With(context.Background(), filepath.Join(private, "config"), func() error { return rewrite(home, change) })
}

func rewrite(home Home, change func(*Draft) error) error {
	d, err := draft(home, change)
	if err == nil {
		_, err = d.load()
	}
	if err == nil {
		err = d.env.save() // first, since config.yaml may refer to it
	}
	if err != nil {
		return err
	}
	return d.yaml.save()
}

// Preview returns the settings that [Edit] would leave, and writes nothing.
func Preview(home Home, change func(*Draft) error) (*Config, error) {
	if err := home.CheckUnmanaged(); err != nil {
		return nil, err
	}
	d, err := draft(home, change)
	if err != nil {
		return nil, err
	}
	return d.load()
}

func draft(home Home, change func(*Draft) error) (*Draft, error) {
	d := &Draft{home: home, yaml: draftFile{path: home.ConfigFile()}, env: draftFile{path: home.EnvFile()}}
	managed := newManagedFiles()
	err := errors.Join(d.yaml.read(), d.env.read(), managed.refresh())
	if err == nil {
		d.pinned, err = managed.parse()
	}
	if err != nil {
		return nil, err
	}
	if _, err := parseYAML(d.yaml.text); err != nil {
		return nil, broken(d.yaml.path, err)
	}
	if _, err := statements(d.env.text); err != nil {
		return nil, broken(d.env.path, err)
	}
	return d, change(d)
}

func (d *Draft) load() (*Config, error) {
	cfg, err := load(d.home, textfile.LF(d.yaml.text), textfile.LF(d.env.text), d.pinned)
	if fault, ok := errors.AsType[*brokenFile](err); ok {
		return nil, fmt.Errorf("nothing was saved, because %s would not load: %w", fault.path, fault.cause)
	}
	return cfg, err
}

// Set is [Set] for a draft.
func (d *Draft) Set(key, value string) error {
	if name, ok := Variable(key); ok {
		return d.change(&d.env, name, func(text string) (string, error) { return setVariable(text, name, value) })
	}
	want, _ := typeAt(strings.Split(key, "."))
	return d.put(key, typedNode(value, want))
}

// SetValue is [SetValue] for a draft.
func (d *Draft) SetValue(key string, value any) error {
	if text, ok := value.(string); ok {
		return d.put(key, textNode(text))
	}
	var node yaml.Node
	if err := node.Encode(value); err != nil {
		return err
	}
	return d.put(key, &node)
}

// Unset is [Unset] for a draft.
func (d *Draft) Unset(key string) error {
	if name, ok := Variable(key); ok {
		return d.change(&d.env, name, func(text string) (string, error) { return replaceVariable(text, name, "") })
	}
	return d.change(&d.yaml, key, func(text string) (string, error) { return unsetEntry(text, strings.Split(key, ".")) })
}

// written returns the node that a key has in the draft's config.yaml, or nil.
func (d *Draft) written(key string) *yaml.Node {
	return writtenAt(d.yaml.text, strings.Split(key, "."))
}

func writtenAt(text string, path []string) *yaml.Node {
	root, _ := parseYAML(text) // A draft always parses.
	return descend(root, path)
}

func (d *Draft) put(key string, value *yaml.Node) error {
	path := strings.Split(key, ".")
	if slices.Contains(path, "") || strings.ContainsAny(key, " \t\r\n=:") {
		return fmt.Errorf("%q is not a key: write a name such as agent.max_turns, and then its value", key)
	}
	// "model: name" is short for model.default, and neither form may wipe out the other.
	switch old := d.written(path[0]); {
	case path[0] != "model" || old == nil:
	case key == "model" && old.Kind == yaml.MappingNode && value.Kind == yaml.ScalarNode:
		return d.put("model.default", value)
	case key != "model" && old.ShortTag() == "!!str" && old.Value != "":
		if err := d.put("model", &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{textNode("default"), bare(old)}}); err != nil {
			return err
		}
	}
	if old := d.written(key); !isVoid(old) && old.Kind == yaml.MappingNode && value.Kind == yaml.ScalarNode {
		return fmt.Errorf("%s is a section: name one of its settings, such as %s.%s", key, key, old.Content[0].Value)
	}
	return d.change(&d.yaml, key, func(text string) (string, error) { return splice(text, path, value) })
}

// unsetEntry removes every copy of an entry, and the sections that this leaves empty.
func unsetEntry(text string, path []string) (string, error) {
	if writtenAt(text, path) == nil {
		return text, nil
	}
	parent := path[:len(path)-1]
	section := writtenAt(text, parent)
	if start, _ := ownSlot(section, path[len(parent)]); start < 0 {
		return "", errEntangled
	}
	text, err := splice(text, path, nil)
	switch {
	case err != nil:
		return "", err
	case len(parent) > 0 && len(section.Content) <= 2 && isVoid(writtenAt(text, parent)):
		return unsetEntry(text, parent)
	case section.Kind == yaml.MappingNode && countOwn(section, path[len(parent)]) > 1:
		return unsetEntry(text, path)
	}
	return text, nil
}

func countOwn(mapping *yaml.Node, name string) (count int) {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value == name {
			count++
		}
	}
	return count
}

func (d *Draft) change(file *draftFile, key string, edit func(string) (string, error)) error {
	if d.pinned.has(key) {
		return fmt.Errorf("%s is fixed by your administrator in %s. Ask them to change it", key, managedDir())
	}
	text, err := edit(file.text)
	if err != nil {
		return fmt.Errorf("%s was not changed: %w", key, err)
	}
	file.text = text
	return nil
}

// draftFile is a file's text, which goes back in the encoding it came in.
type draftFile struct {
	path, text, saved string
	format            textfile.Format
}

func (f *draftFile) read() error {
	data, err := os.ReadFile(f.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if f.text, f.format, err = textfile.Decode(data); err != nil {
		return broken(f.path, err)
	}
	f.text = loneCRAsLF(f.text)
	f.saved = f.text
	return nil
}

func (f *draftFile) save() error {
	if f.text == f.saved {
		return nil
	}
	data, err := f.format.Encode(f.text)
	if err != nil {
		return fmt.Errorf("%s: %w. Save the file as UTF-8 and try again", f.path, err)
	}
	return durable.WriteThrough(f.path, data, 0o600)
}
