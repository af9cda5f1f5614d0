package config

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"
)

// textNode quotes whatever YAML 1.1 might read as something other than text.
func textNode(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	_, isBool := parseBool(text)
	if isBool || text == "" || strings.ContainsFunc(text, unicode.IsControl) || strings.ContainsAny(text[:1], "0123456789+-.=<~") {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

func parseBool(text string) (value, ok bool) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off":
		return false, true
	}
	return false, false
}

func plainNode(text string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: text} }

// typedNode reads a value from the command line as its setting's type wants. Want is nil if that is unknown.
func typedNode(text string, want reflect.Type) *yaml.Node {
	kind := reflect.Interface
	if want != nil {
		kind = want.Kind()
	}
	if kind == reflect.String {
		return textNode(text)
	}
	if strings.HasPrefix(text, "[") || strings.HasPrefix(text, "{") {
		if root, err := parseYAML("value: " + text); err == nil {
			return root.Content[1]
		}
	}
	if text == "null" {
		return plainNode(text)
	}
	if kind == reflect.Slice {
		return &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{typedNode(text, want.Elem())}}
	}
	if value, ok := parseBool(text); ok {
		return plainNode(strconv.FormatBool(value))
	}
	if number, err := strconv.ParseInt(text, 10, 64); err == nil {
		return plainNode(strconv.FormatInt(number, 10)) // A leading 0 would mean octal.
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil && strings.Count(text, ".") == 1 && strings.Trim(text, "-.0123456789") == "" {
		return plainNode(strconv.FormatFloat(number, 'f', -1, 64))
	}
	return textNode(text)
}

// typeAt returns the type of a declared setting or of something inside one.
// Known is false for a path that we never read.
func typeAt(path []string) (t reflect.Type, known bool) {
	for depth := len(path); depth > 0; depth-- {
		index := slices.IndexFunc(declared(), func(key KeyInfo) bool { return key.Path == strings.Join(path[:depth], ".") })
		if index < 0 {
			continue
		}
		t = pointedTo(declared()[index].Type)
		for _, name := range path[depth:] {
			t = pointedTo(memberType(t, name))
		}
		if t != nil {
			return t, true
		}
	}
	return nil, hasKeysBelow(strings.Join(path, "."))
}

func pointedTo(t reflect.Type) reflect.Type {
	for t != nil && t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t
}
