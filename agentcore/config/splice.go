package config

import (
	"errors"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

var errEntangled = errors.New("it cannot be changed by itself, because of an anchor or the way the file is laid out. Use hermes-acp config edit")

// splice returns text with value at path, or without that entry if value is
// nil. Encoding the whole tree would lose the layout, so it rewrites the lines
// of one entry, and reads the result back to prove that nothing else changed.
func splice(text string, path []string, value *yaml.Node) (string, error) {
	root, err := parseYAML(text)
	if err != nil {
		return "", err
	}
	want, err := with(root, path, value)
	if err != nil {
		return "", err
	}
	for _, edited := range slices.Backward(newPage(text).edits(root, want, path)) {
		if got, err := parseYAML(edited); err == nil && sameData(got, want) {
			return edited, nil
		}
	}
	return "", errEntangled
}

// page is a file's lines, each with its ending.
type page struct {
	lines   []string
	newline string
}

func newPage(text string) page {
	p := page{newline: newlineOf(text)}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += p.newline
	}
	p.lines = slices.Collect(strings.Lines(text))
	return p
}

func newlineOf(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// replace puts text, which has LF endings, in place of lines from up to to.
func (p page) replace(from, to int, text string) string {
	return strings.Join(p.lines[:from], "") + strings.ReplaceAll(text, "\n", p.newline) + strings.Join(p.lines[to:], "")
}

func isBlock(node *yaml.Node) bool { return len(node.Content) > 0 && node.Style&yaml.FlowStyle == 0 }

// edits returns texts that may hold want, the narrowest change last.
func (p page) edits(node, want *yaml.Node, path []string) (texts []string) {
	limit := len(p.lines)
	if node == nil {
		return []string{p.replace(limit, limit, render(want, 0))}
	}
	if strings.ContainsAny(strings.ReplaceAll(strings.Join(p.lines, ""), "\r\n", ""), "\r\u0085\u2028\u2029") {
		return nil // The parser counts these as line ends too.
	}
	if !isBlock(node) {
		return []string{p.replace(node.Line-1, p.end(node, node, limit), render(bare(want), 0))}
	}
	for depth, name := range path {
		start, end := ownSlot(node, name)
		if start < 0 {
			last := node.Content[len(node.Content)-2:]
			at := p.end(last[0], last[1], limit)
			added := &yaml.Node{Kind: yaml.MappingNode, Content: want.Content[len(node.Content):]}
			return append(texts, p.replace(at, at, render(added, indentOf(p.lines[last[0].Line-1]))))
		}
		if end < len(node.Content) {
			limit = node.Content[end].Line - 1
		}
		key, value, last := node.Content[start], node.Content[end-1], depth == len(path)-1
		removed := len(want.Content) < len(node.Content)
		if removed {
			return append(texts, p.replace(key.Line-1, p.end(key, value, limit), ""))
		}
		want = want.Content[end-1]
		if node.Kind == yaml.MappingNode && (last || !isBlock(value) || value.Kind == yaml.SequenceNode) {
			texts = append(texts, p.rewrite(key, value, want, limit))
		}
		if !isBlock(value) {
			break
		}
		node = value
	}
	return texts
}

// indentOf counts a list item's dash as indentation.
func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " -")) }

// end returns the index of the line after an entry, which ends before limit.
// The blank lines and comments that follow it are not its own.
func (p page) end(key, value *yaml.Node, limit int) int {
	for len(value.Content) > 0 {
		value = value.Content[len(value.Content)-1]
	}
	for limit > key.Line {
		line := strings.TrimSpace(p.lines[limit-1])
		inText := value.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 && strings.Contains(value.Value, line)
		if line != "" && line != "..." && line != "---" && (line[0] != '#' || inText) {
			break
		}
		limit--
	}
	return max(limit, key.Line)
}

// rewrite gives an entry a new value, and keeps the comment on its first line.
func (p page) rewrite(key, old, value *yaml.Node, limit int) string {
	line := strings.TrimRight(p.lines[key.Line-1], " \t\r\n")
	indent, comment := indentOf(line), ""
	for _, written := range []string{key.LineComment, old.LineComment} {
		if before, ok := strings.CutSuffix(line, strings.TrimSpace(written)); ok && written != "" {
			comment = line[len(strings.TrimRight(before, " \t")):]
		}
	}
	entry := &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{bare(key), bare(value)}}
	first, rest, _ := strings.Cut(render(entry, indent), "\n")
	return p.replace(key.Line-1, p.end(key, old, limit), line[:indent]+strings.TrimLeft(first, " ")+comment+"\n"+rest)
}

// bare returns a node without the comments around it, which stay where they are.
func bare(node *yaml.Node) *yaml.Node {
	copied := *node
	copied.HeadComment, copied.LineComment, copied.FootComment = "", "", ""
	return &copied
}

// render returns "" for what cannot be encoded, which then fails to read back.
func render(node *yaml.Node, indent int) string {
	var text, indented strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if errors.Join(encoder.Encode(node), encoder.Close()) != nil {
		return ""
	}
	for line := range strings.Lines(text.String()) {
		indented.WriteString(strings.Repeat(" ", indent) + line)
	}
	return indented.String()
}
