package search

import (
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// automaton matches a line with one table look-up for each byte. It is a DFA whose states are made as
// the text reaches them. It leaves lines that are not ASCII, and states past its limit, to package regexp.
// It is not safe for concurrent use.
type automaton struct {
	program *syntax.Prog
	// moves has a row for each state and a column for each byte, and holds where the next row starts.
	moves  []int32
	states []state
	rows   map[state]int32
}

// state is where a match may stand between two bytes.
type state struct {
	// threads lists the instructions that wait for the next byte, as sorted runes.
	threads string
	// before stands for the previous byte, as far as assertions care: -1, a letter or a space.
	before rune
}

const (
	maxStates = 2000
	rowSize   = 256
	// endOfLine is the column for the end of a line, which never holds that byte.
	endOfLine = '\n'
)

// What a move holds when it leads to no state. The first row cannot be returned to, so it is free to be 0.
const (
	unexplored int32 = -iota
	matched
	failed
	undecided
)

func newAutomaton(program *syntax.Prog) *automaton {
	a := &automaton{program: program, rows: map[state]int32{}}
	a.row(state{before: -1})
	return a
}

// match returns matched, failed or undecided.
func (a *automaton) match(line []byte) int32 {
	moves, at := a.moves, int32(0)
	for _, b := range line {
		next := moves[int(at)+int(b)]
		if next <= unexplored {
			if next = a.move(at, b); next < unexplored {
				return next
			}
			moves = a.moves
		}
		at = next
	}
	return a.move(at, endOfLine)
}

func (a *automaton) move(from int32, b byte) int32 {
	cell := int(from) + int(b)
	if a.moves[cell] == unexplored {
		next := a.explore(a.states[from/rowSize], b)
		a.moves[cell] = next
	}
	return a.moves[cell]
}

func (a *automaton) explore(from state, b byte) int32 {
	r := rune(b)
	if b >= utf8.RuneSelf {
		return undecided
	} else if b == endOfLine {
		r = -1
	}
	threads, matches := a.advance(from, r)
	anchored := a.program.StartCond()&syntax.EmptyBeginText != 0
	switch {
	case matches:
		return matched
	case b == endOfLine || anchored && threads == "":
		return failed
	case syntax.IsWordChar(r):
		return a.row(state{threads, 'a'})
	}
	return a.row(state{threads, ' '})
}

// advance returns the threads that take r, a new one among them, or whether one matches before r.
func (a *automaton) advance(from state, r rune) (threads string, matches bool) {
	var next []rune
	seen := make([]bool, len(a.program.Inst))
	for todo := append([]rune(from.threads), rune(a.program.Start)); len(todo) > 0; {
		pc := todo[len(todo)-1]
		if todo = todo[:len(todo)-1]; seen[pc] {
			continue
		}
		seen[pc] = true
		switch inst := &a.program.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			return "", true
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			todo = append(todo, rune(inst.Out), rune(inst.Arg))
		case syntax.InstNop, syntax.InstCapture, syntax.InstEmptyWidth:
			if inst.Op != syntax.InstEmptyWidth || inst.MatchEmptyWidth(from.before, r) {
				todo = append(todo, rune(inst.Out))
			}
		default:
			if inst.MatchRune(r) {
				next = append(next, rune(inst.Out))
			}
		}
	}
	slices.Sort(next)
	return string(slices.Compact(next)), false
}

func (a *automaton) row(s state) int32 {
	if _, known := a.rows[s]; !known {
		// A longer program would number an instruction with a rune that no string can hold.
		const maxInstructions = 0xD800
		if len(a.states) == maxStates || len(a.states) > 0 && len(a.program.Inst) > maxInstructions {
			return undecided
		}
		a.rows[s] = int32(len(a.moves))
		a.states, a.moves = append(a.states, s), append(a.moves, make([]int32, rowSize)...)
	}
	return a.rows[s]
}
