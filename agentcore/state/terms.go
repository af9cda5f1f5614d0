package state

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxQueryBytes = 2000
	maxQueryTerms = 64
)

// term is a word or a quoted phrase.
type term struct {
	text             string
	prefix, excluded bool
}

// expression matches a message that fits all the terms of any one alternative.
// Each alternative starts with a term that is not excluded.
type expression [][]term

// parseQuery understands "phrases", prefix*, AND, OR and NOT. All else is text.
func parseQuery(query string) (expression, error) {
	if len(query) > maxQueryBytes {
		return nil, fmt.Errorf("a search has at most %d bytes: use a few words", maxQueryBytes)
	}
	e, excluded, count := expression{nil}, false, 0
	add := func(text string, prefix bool) {
		if strings.TrimSpace(text) != "" {
			e[len(e)-1] = append(e[len(e)-1], term{text, prefix, excluded})
			excluded, count = false, count+1
		}
	}
	for i, piece := range strings.Split(storable(query), `"`) {
		if i%2 == 1 {
			add(piece, false)
			continue
		}
		for word := range strings.FieldsSeq(piece) {
			switch word {
			case "AND":
			case "OR":
				e = append(e, nil)
			case "NOT":
				excluded = true
			default:
				add(strings.TrimRight(word, "*"), strings.HasSuffix(word, "*"))
			}
		}
	}
	if count > maxQueryTerms {
		return nil, fmt.Errorf("a search has at most %d words: use fewer", maxQueryTerms)
	}
	for i, terms := range e {
		if first := slices.IndexFunc(terms, func(t term) bool { return !t.excluded }); first >= 0 {
			terms[0], terms[first] = terms[first], terms[0]
		} else {
			e[i] = nil
		}
	}
	return slices.DeleteFunc(e, func(terms []term) bool { return terms == nil }), nil
}

func (e expression) any(test func(term) bool) bool {
	return slices.ContainsFunc(slices.Concat(e...), test)
}

// isUnspaced reports a script written without spaces, which the word index cannot split.
func (t term) isUnspaced() bool {
	return strings.ContainsFunc(t.text, func(r rune) bool {
		return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
	})
}

// isShort reports a term that the trigram index cannot find.
func (t term) isShort() bool { return utf8.RuneCountInString(t.text) < 3 }

// match writes the expression for FTS5. No term holds a quote.
func (e expression) match() string {
	alternatives := make([]string, len(e))
	for i, terms := range e {
		var wanted, unwanted []string
		for _, t := range terms {
			phrase := `"` + t.text + `"`
			if t.prefix {
				phrase += "*"
			}
			if t.excluded {
				unwanted = append(unwanted, " NOT "+phrase)
			} else {
				wanted = append(wanted, phrase)
			}
		}
		alternatives[i] = "((" + strings.Join(wanted, " ") + ")" + strings.Join(unwanted, "") + ")"
	}
	return strings.Join(alternatives, " OR ")
}

// like writes the expression as a condition on a column.
func (e expression) like(column string) (condition string, args []any) {
	escape := strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`)
	alternatives := make([]string, len(e))
	for i, terms := range e {
		tests := make([]string, len(terms))
		for n, t := range terms {
			if tests[n] = column + ` LIKE ? ESCAPE '\'`; t.excluded {
				tests[n] = "NOT " + tests[n]
			}
			args = append(args, "%"+escape.Replace(t.text)+"%")
		}
		alternatives[i] = strings.Join(tests, " AND ")
	}
	return "(" + strings.Join(alternatives, " OR ") + ")", args
}

// snippet returns the words around the first match, which it marks as upstream does.
func (e expression) snippet(text string) string {
	const before, after = 60, 120
	// Folding keeps every offset, so a letter whose lower case has another length stays.
	fold := func(text string) string {
		return strings.Map(func(r rune) rune {
			if lower := unicode.ToLower(r); utf8.RuneLen(lower) == utf8.RuneLen(r) {
				return lower
			}
			return r
		}, text)
	}
	text = storable(text)
	folded, start, end := fold(text), 0, 0
	for _, t := range slices.Concat(e...) {
		if at := strings.Index(folded, fold(t.text)); at >= 0 && !t.excluded && (end == 0 || at < start) {
			start, end = at, at+len(t.text)
		}
	}
	lead, trail := text[:start], text[end:]
	if len(lead) > before {
		lead = "…" + lead[len(lead)-before:]
	}
	if len(trail) > after {
		trail = trail[:after] + "…"
	}
	if end > 0 {
		lead += ">>>" + text[start:end] + "<<<"
	}
	return strings.Join(strings.Fields(strings.ToValidUTF8(lead+trail, "")), " ")
}
