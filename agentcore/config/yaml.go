package config

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"gopkg.in/yaml.v3"
)

// Limits on the file once its aliases are followed.
const (
	maxNodes = 200_000
	maxDepth = 100
)

// parseYAML returns the file's top mapping, or nil if it holds nothing.
func parseYAML(text string) (*yaml.Node, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return nil, syntaxError(text, problem(err))
	}
	if len(document.Content) == 0 || isNull(document.Content[0]) {
		return nil, nil
	}
	root := document.Content[0]
	if root.Kind != yaml.MappingNode {
		return nil, fmt.Errorf("line %d: expected settings of the form \"name: value\"", root.Line)
	}
	if budget := maxNodes; !fits(root, maxDepth, &budget) {
		return nil, fmt.Errorf("more than %d values or %d levels, counting aliases", maxNodes, maxDepth)
	}
	return root, nil
}

// syntaxError finds the line at which the problem first shows. The library
// names the start of the enclosing block, or no line at all.
func syntaxError(text, found string) error {
	lines := slices.Collect(strings.Lines(text))
	index := sort.Search(len(lines), func(last int) bool {
		err := yaml.Unmarshal([]byte(strings.Join(lines[:last+1], "")), new(yaml.Node))
		return err != nil && problem(err) == found
	})
	return fmt.Errorf("line %d: not valid YAML: %s%s", index+1, found, unseenCause(lines, index))
}

// unseenCause names white space that looks right and is not, on the faulty line or the one before.
func unseenCause(lines []string, index int) string {
	for i := min(index, len(lines)-1); i >= max(0, index-1); i-- {
		if strings.HasPrefix(strings.TrimLeft(lines[i], " "), "\t") {
			return fmt.Sprintf(" (line %d is indented with a tab; use spaces)", i+1)
		}
		if strings.Contains(lines[i], "\u00a0") {
			return fmt.Sprintf(" (line %d has a no-break space; use a plain one)", i+1)
		}
	}
	return ""
}

func problem(err error) string {
	text := strings.TrimPrefix(err.Error(), "yaml: ")
	if strings.HasPrefix(text, "line ") {
		_, text, _ = strings.Cut(text, ": ")
	}
	if strings.HasPrefix(text, "unknown anchor") {
		return "a value that starts with * needs quotes" // the original quotes the value
	}
	return text
}

func fits(node *yaml.Node, depth int, budget *int) bool {
	if *budget--; *budget < 0 || depth < 0 {
		return false
	}
	return !slices.ContainsFunc(target(node).Content, func(n *yaml.Node) bool { return !fits(n, depth-1, budget) })
}

func target(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

// isBlank reports an empty string, list or mapping, which upstream writes for "not set".
func isBlank(node *yaml.Node) bool { return node.Value == "" && len(node.Content) == 0 }

type entry struct{ key, value *yaml.Node }

// entries lists a mapping as PyYAML reads it: merged keys yield to its own,
// and of two keys with one name the last wins.
func entries(mapping *yaml.Node) []entry {
	var merged, own []entry
	for pair := range slices.Chunk(mapping.Content, 2) {
		key, value := target(pair[0]), target(pair[1])
		if key.ShortTag() != "!!merge" {
			own = append(own, entry{key, value})
			continue
		}
		sources := []*yaml.Node{value}
		if value.Kind == yaml.SequenceNode {
			sources = value.Content
		}
		for _, source := range slices.Backward(sources) {
			if source = target(source); source.Kind == yaml.MappingNode {
				merged = append(merged, entries(source)...)
			}
		}
	}
	var unique []entry
	position := map[string]int{}
	for _, e := range append(merged, own...) {
		if i, seen := position[e.key.Value]; seen {
			unique[i] = e
			continue
		}
		position[e.key.Value] = len(unique)
		unique = append(unique, e)
	}
	return unique
}

// child returns a mapping's value for name, or nil if that is missing or null.
func child(mapping *yaml.Node, name string) *yaml.Node {
	for _, e := range entries(mapping) {
		if e.key.Value == name && !isNull(e.value) {
			return e.value
		}
	}
	return nil
}
