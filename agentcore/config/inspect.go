package config

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"hermes-acp/internal/redact"
)

// Shown returns a setting or variable as text, with its secrets masked: the
// value in force, else the default. The empty key gives all that the file sets.
func (c *Config) Shown(key string) (text string, found bool) {
	if name, ok := Variable(key); ok {
		value, found := lookupEnv(c.dotEnv, name)
		return masked(redact.IsSecretName(name), value), found
	}
	path := strings.FieldsFunc(key, func(r rune) bool { return r == '.' })
	node := descend(c.root, path)
	if isVoid(node) && key == "model.default" {
		if short := descend(c.root, path[:1]); short != nil && short.Kind == yaml.ScalarNode {
			node = short
		}
	}
	if node != nil && isNull(node) && slices.ContainsFunc(declared(), func(k KeyInfo) bool { return k.Path == key && k.null != nil }) {
		return "null", true
	}
	if isVoid(node) {
		node = descend(defaults(), path)
	}
	if node == nil || key == "" && isVoid(c.root) {
		return "", false
	}
	if node = c.shown(node, slices.ContainsFunc(path, holdsSecrets)); node.Kind == yaml.ScalarNode {
		return node.Value, true
	}
	return strings.TrimSuffix(render(node, 0), "\n"), true
}

func holdsSecrets(name string) bool {
	return redact.IsSecretName(name) || name == "env" || strings.HasSuffix(name, "headers")
}

func masked(secret bool, value string) string {
	if secret && value != "" {
		return redact.Mask(value)
	}
	return redact.Text(value)
}

func (c *Config) shown(node *yaml.Node, secret bool) *yaml.Node {
	node = target(node)
	copied := &yaml.Node{Kind: node.Kind}
	switch node.Kind {
	case yaml.MappingNode:
		for _, e := range entries(node) {
			copied.Content = append(copied.Content, plainNode(e.key.Value), c.shown(e.value, secret || holdsSecrets(e.key.Value)))
		}
	case yaml.SequenceNode:
		for _, item := range node.Content {
			copied.Content = append(copied.Content, c.shown(item, secret))
		}
	default:
		copied.Value = masked(secret, replaceReferences(node.Value, func(reference string) (string, bool) {
			value, ok := lookupEnv(c.dotEnv, referenceName(reference))
			return masked(!secret && redact.IsSecretName(reference), value), ok
		}))
	}
	return copied
}

func defaults() (root *yaml.Node) {
	for _, key := range Keys() {
		var value yaml.Node
		if value.Encode(key.Default) == nil && !hasKeysBelow(key.Path) {
			root, _ = with(root, strings.Split(key.Path, "."), &value) // No default has a list in its path.
		}
	}
	return root
}

// IsKnown reports whether this program reads a key.
func IsKnown(key string) bool {
	_, known := typeAt(strings.Split(key, "."))
	return known
}

// Suggest returns the known key that an unknown one may have meant, or "".
// Misplaced means that it is that very setting, under a wrong prefix.
func Suggest(key string) (meant string, misplaced bool) {
	best := 3
	for _, known := range Keys() {
		if strings.Contains(known.Path, ".") && strings.HasSuffix(key, "."+known.Path) {
			return known.Path, true
		}
		if d := editDistance(key, known.Path); d < min(best, len(key)/2) {
			meant, best = known.Path, d
		}
	}
	name := key[strings.LastIndex(key, ".")+1:]
	namesakes := slices.DeleteFunc(Keys(), func(known KeyInfo) bool { return !strings.HasSuffix(known.Path, "."+name) })
	if meant == "" && len(namesakes) == 1 && strings.Contains(name, "_") {
		return namesakes[0].Path, true
	}
	return meant, false
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

// Review returns what looks mistaken in the file, and the keys that only upstream may read.
func (c *Config) Review() (warnings, unread []string) {
	var visit func(path []string, node *yaml.Node)
	visit = func(path []string, node *yaml.Node) {
		for _, e := range entries(node) {
			path := append(slices.Clip(path), e.key.Value)
			key := strings.Join(path, ".")
			if !IsKnown(key) && !strings.HasPrefix(key, "_") {
				if meant, misplaced := Suggest(key); meant != "" && !misplaced {
					warnings = append(warnings, fmt.Sprintf("line %d: %s is not read. Did you mean %s?", e.key.Line, key, meant))
				} else {
					unread = append(unread, key)
				}
			} else if e.value.Kind == yaml.MappingNode {
				visit(path, e.value)
			}
			replaceReferences(e.value.Value, func(reference string) (string, bool) {
				if _, ok := lookupEnv(c.dotEnv, referenceName(reference)); !ok {
					warnings = append(warnings, fmt.Sprintf("line %d: %s uses ${%s}, which is not set", e.key.Line, key, reference))
				}
				return "", false
			})
		}
	}
	if c.root != nil {
		visit(nil, c.root)
	}
	return warnings, unread
}

// Has reports whether the draft itself sets a key.
func (d *Draft) Has(key string) bool {
	if name, ok := Variable(key); ok {
		all, _ := statements(d.env.text) // A draft always parses.
		return slices.ContainsFunc(all, func(s statement) bool { return s.name == name })
	}
	return d.written(key) != nil
}

// Kind names the type of a setting for people.
func (k KeyInfo) Kind() string {
	switch t := pointedTo(k.Type); t.Kind() {
	case reflect.Interface:
		return "any"
	case reflect.Slice:
		return "a list"
	case reflect.Map, reflect.Struct:
		return "a section"
	default:
		return describe(t)
	}
}
