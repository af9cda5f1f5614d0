package script

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Word is one argument with its quotes removed. A variable stays as "$NAME".
type Word struct {
	Text string
	Form Form
}

// Form says how far the shell will change a word.
type Form int

// The forms, from the best known to the least.
const (
	// Literal reaches the program exactly as Text.
	Literal Form = iota
	// Pattern may be replaced by file names.
	Pattern
	// Computed holds a variable, a substitution, braces or a tilde.
	Computed
)

func (w Word) computed() bool { return w.Form == Computed }

// Program returns the name of the call's program, without its folder.
func (c Call) Program() string {
	if len(c.Args) == 0 {
		return ""
	}
	return path.Base(c.Args[0].Text)
}

// Text returns the program and its arguments, unquoted.
func (c Call) Text() string { return join(c.Args) }

func join(words []Word) string {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = w.Text
	}
	return strings.Join(texts, " ")
}

func words(nodes []*syntax.Word) []Word {
	all := make([]Word, len(nodes))
	for i, node := range nodes {
		all[i] = word(node)
	}
	return all
}

func word(node *syntax.Word) Word {
	if node == nil {
		return Word{}
	}
	var b wordBuilder
	b.parts(node.Parts, false)
	return Word{Text: string(b.text), Form: b.form}
}

type wordBuilder struct {
	text   []byte
	form   Form
	braced bool
}

func (b *wordBuilder) parts(parts []syntax.WordPart, quoted bool) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			b.literal(part.Value, quoted)
		case *syntax.SglQuoted:
			b.text = append(b.text, part.Value...)
			if part.Dollar {
				b.form = Computed
			}
		case *syntax.DblQuoted:
			b.parts(part.Parts, true)
			if part.Dollar {
				b.form = Computed
			}
		case *syntax.ParamExp:
			b.text, b.form = append(b.text, '$'), Computed
			if part.Param != nil {
				b.text = append(b.text, part.Param.Value...)
			}
		default:
			b.text, b.form = append(b.text, "$_"...), Computed
		}
	}
}

func (b *wordBuilder) literal(text string, quoted bool) {
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case c == '\\' && i+1 < len(text) && (!quoted || strings.IndexByte("$`\"\\", text[i+1]) >= 0):
			i++
			c = text[i]
		case quoted:
		case c == '*' || c == '?' || c == '[':
			b.form = max(b.form, Pattern)
		case c == '{':
			b.braced = true
		case b.braced && (c == ',' || c == '.'), c == '$':
			b.form = Computed
		case c == '~' && (len(b.text) == 0 || b.text[len(b.text)-1] == '=' || b.text[len(b.text)-1] == ':'):
			b.form = Computed
		}
		b.text = append(b.text, c)
	}
}

// quote writes text so that a shell, and a person, read it as one word.
func quote(text string) string {
	const bare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=@%:,./"
	if text != "" && strings.Trim(text, bare) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
