package config

import (
	"fmt"
	"slices"
	"strconv"

	"gopkg.in/yaml.v3"
)

// with returns a tree that has value at path, or nothing there if value is nil.
// It shares the rest with node, which may be nil.
func with(node *yaml.Node, path []string, value *yaml.Node) (*yaml.Node, error) {
	if len(path) == 0 {
		return value, nil
	}
	changed := yaml.Node{Kind: yaml.MappingNode}
	if node != nil && len(target(node).Content) > 0 {
		changed = *target(node)
		changed.Anchor, changed.Content = "", slices.Clone(changed.Content)
	}
	below, err := with(member(&changed, path[0]), path[1:], value)
	if err != nil {
		return nil, err
	}
	start, end := ownSlot(&changed, path[0])
	switch {
	case start < 0 && changed.Kind == yaml.SequenceNode:
		return nil, fmt.Errorf("%q is no position in a list of %d, which counts from 0", path[0], len(changed.Content))
	case start < 0 && below != nil:
		changed.Content = append(changed.Content, textNode(path[0]), below)
	case below != nil:
		changed.Content[end-1] = below
	case start >= 0:
		changed.Content = slices.Delete(changed.Content, start, end)
	}
	return &changed, nil
}

// ownSlot returns the part of Content that holds a list's item, or a mapping's
// own last entry of this name. Start is -1 if there is none.
func ownSlot(node *yaml.Node, name string) (start, end int) {
	if node.Kind == yaml.SequenceNode {
		if index, err := strconv.Atoi(name); err == nil && index >= 0 && index < len(node.Content) {
			return index, index + 1
		}
		return -1, -1
	}
	for i := len(node.Content) - 2; i >= 0; i -= 2 {
		if target(node.Content[i]).Value == name {
			return i, i + 2
		}
	}
	return -1, -1
}

// member returns a list's item or a mapping's value, even a null one.
func member(node *yaml.Node, name string) *yaml.Node {
	if _, end := ownSlot(node, name); end > 0 {
		return target(node.Content[end-1])
	}
	if node.Kind == yaml.MappingNode {
		return child(node, name)
	}
	return nil
}

// descend returns the node at path, or nil.
func descend(node *yaml.Node, path []string) *yaml.Node {
	for _, name := range path {
		if node != nil {
			node = member(node, name)
		}
	}
	return node
}

// isVoid reports a section with nothing in it, however that is written.
func isVoid(node *yaml.Node) bool {
	return node == nil || isNull(node) || node.Kind == yaml.MappingNode && len(node.Content) == 0
}

// sameData reports whether two trees hold the same settings.
func sameData(a, b *yaml.Node) bool {
	if isVoid(a) || isVoid(b) {
		return isVoid(a) == isVoid(b)
	}
	a, b = target(a), target(b)
	switch {
	case a.Kind != b.Kind:
		return false
	case a.Kind == yaml.MappingNode:
		return slices.EqualFunc(entries(a), entries(b), func(a, b entry) bool { return a.key.Value == b.key.Value && sameData(a.value, b.value) })
	case a.Kind == yaml.SequenceNode:
		return slices.EqualFunc(a.Content, b.Content, sameData)
	}
	return a.Value == b.Value && a.ShortTag() == b.ShortTag()
}

// overlay returns base with the settings of top in place of its own.
func overlay(base, top *yaml.Node) *yaml.Node {
	if isVoid(top) {
		return base
	}
	if base == nil || base.Kind != yaml.MappingNode || top.Kind != yaml.MappingNode {
		return top
	}
	merged := *base
	merged.Content = slices.Clone(base.Content)
	for _, e := range entries(top) {
		if value := overlay(child(base, e.key.Value), e.value); value != nil {
			merged.Content = append(merged.Content, e.key, value)
		}
	}
	return &merged
}
