package search

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"regexp/syntax"
	"slices"
	"sync"
)

// matcher finds the lines that match a regular expression. Package regexp is slow, so it
// sees only the lines that hold a literal which a match needs, and that an automaton cannot decide.
type matcher struct {
	regexp *regexp.Regexp
	// needles is empty if the expression needs no literal.
	needles []needle
	// literal is true if finding a needle is already a match.
	literal  bool
	automata sync.Pool
}

func newMatcher(pattern string) (*matcher, error) {
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil, fmt.Errorf("The pattern is not a valid RE2 expression (%w). Escape punctuation with a backslash; "+
			`look-around and back-references are not supported. To find files by name, use target "files".`, err)
	}
	if needsNewline(tree) {
		return nil, errors.New("A pattern is matched against one line at a time, so it cannot hold a line break. Search for one of the lines, with context.")
	}
	m := &matcher{needles: requiredNeedles(tree)}
	m.literal = tree.Op == syntax.OpLiteral && len(m.needles) == 1 && tree.Flags&syntax.FoldCase == 0 &&
		string(m.needles[0].text) == string(tree.Rune) && !slices.Contains(tree.Rune, '\r')
	program, err := syntax.Compile(tree.Simplify())
	if err != nil {
		return nil, err
	}
	m.automata.New = func() any { return newAutomaton(program) }
	m.regexp, err = regexp.Compile(pattern)
	return m, err
}

func needsNewline(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpLiteral:
		return slices.Contains(re.Rune, '\n')
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		return slices.ContainsFunc(re.Sub, needsNewline)
	}
	return false
}

// lines yields the offset at which each matching line starts.
func (m *matcher) lines(ctx context.Context, text []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		finder, quick := newFinder(m.needles, text), m.automata.Get().(*automaton)
		defer m.automata.Put(quick)
		for start := 0; start < len(text) && ctx.Err() == nil; {
			at := finder.next(start)
			if at == len(text) {
				return
			}
			start += bytes.LastIndexByte(text[start:at], '\n') + 1
			line, next := lineAt(text, start)
			if (m.literal || m.matches(quick, line)) && !yield(start) {
				return
			}
			start = next
		}
	}
}

func (m *matcher) matches(quick *automaton, line []byte) bool {
	verdict := quick.match(line)
	return verdict == matched || verdict == undecided && m.regexp.Match(line)
}

// lineAt returns a line without its ending, and where the next one starts.
func lineAt(text []byte, start int) (line []byte, next int) {
	line, next = text[start:], len(text)
	if end := bytes.IndexByte(line, '\n'); end >= 0 {
		line, next = line[:end], start+end+1
	}
	if last := len(line) - 1; last >= 0 && line[last] == '\r' {
		line = line[:last]
	}
	return line, next
}
