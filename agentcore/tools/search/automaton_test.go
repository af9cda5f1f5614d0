package search

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestAutomatonAgreesWithRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(most int, pieces []string) (text string) {
		for range random.IntN(most + 1) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	syntax := strings.Fields(`a b K . ^ $ \b \B \w \W \s \S \d [^a] * + ? *? {2} | (a|b*) (^|b) () (?i) (?s) (?m) \A \z \pL é`)
	letters := []string{"a", "a", "b", "k", "K", "1", "_", " ", "\t", "\r", "\x00", "é", "\xff"}
	for range 5000 {
		pattern := draw(6, syntax)
		m, err := newMatcher(pattern)
		if err != nil {
			continue
		}
		quick := m.automata.Get().(*automaton)
		for range 30 {
			if line := []byte(draw(6, letters)); m.matches(quick, line) != m.regexp.Match(line) {
				t.Fatalf("%q on %q: package regexp says %v", pattern, line, m.regexp.Match(line))
			}
		}
	}
}
