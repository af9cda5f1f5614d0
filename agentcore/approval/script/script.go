// Package script works out what a shell command line would run, without
// running it or touching the disk.
package script

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Script is a parsed command line.
type Script struct {
	// Calls are all the simple commands, in order, however deeply nested.
	Calls []Call
	// Plain is true if the calls are joined only by ; && || | and newlines, and
	// no word holds an expansion other than a file name pattern.
	Plain bool
	// ForkBomb is true if a function starts copies of itself side by side.
	ForkBomb bool
}

// Call is one simple command.
type Call struct {
	// Assigns are the NAME=value words before the program.
	Assigns []Word
	// Args begin with the program. They are empty in `> file`.
	Args []Word
	// Reads and Writes are the files of its redirections, less /dev/null.
	Reads, Writes []Word
	// Fed is true if its input is a pipe, a file or a here-document.
	Fed bool
	// Wrapped is true if another call, such as sudo or sh -c, starts it.
	Wrapped bool

	input string // what it is fed, where the command spells that out
}

// Parse analyses a bash command. Beside an error it returns the calls found so
// far, because a shell runs the lines that precede a syntax error.
func Parse(command string) (*Script, error) {
	p := parser{script: Script{Plain: true}}
	p.parse(command)
	if p.err != nil {
		p.script.Plain = false
	}
	return &p.script, p.err
}

type parser struct {
	script Script
	bytes  int
	depth  int // of wrappers
	level  int // in the syntax tree
	err    error
	// pipedFrom maps the right side of each pipe to its left side.
	pipedFrom   map[*syntax.Stmt]*syntax.Stmt
	function    string // the function declared last
	functionEnd syntax.Pos
}

func (p *parser) parse(source string) {
	if p.bytes += len(source); p.bytes > maxBytes {
		p.err = fmt.Errorf("it is longer than %d KiB", maxBytes>>10)
		return
	}
	// The parser skips these, while to bash they are part of a word.
	if strings.ContainsAny(source, "\r\x00") {
		p.notPlain()
	}
	for stmt, err := range syntax.NewParser().StmtsSeq(shallowReader{strings.NewReader(source)}) {
		if err != nil {
			p.err = err
			continue
		}
		syntax.Walk(stmt, p.enter)
	}
}

// notPlain ignores nested scripts: to the outer shell they are only text.
func (p *parser) notPlain() {
	if p.depth == 0 {
		p.script.Plain = false
	}
}

// enter visits a node unless it lies too deep. Walk passes nil on leaving one.
func (p *parser) enter(node syntax.Node) bool {
	switch {
	case node == nil:
		p.level--
	case p.level == maxLevels:
		p.err = errTooDeep
		return false
	default:
		p.level++
		p.visit(node)
	}
	return true
}

func (p *parser) visit(node syntax.Node) {
	switch node := node.(type) {
	case *syntax.Stmt:
		p.statement(node)
	case *syntax.BinaryCmd:
		if node.Op == syntax.Pipe || node.Op == syntax.PipeAll {
			if p.pipedFrom == nil {
				p.pipedFrom = map[*syntax.Stmt]*syntax.Stmt{}
			}
			p.pipedFrom[node.Y] = node.X
		}
	case *syntax.FuncDecl:
		if node.Name != nil {
			p.function, p.functionEnd = node.Name.Value, node.End()
		}
		p.notPlain()
	case *syntax.CallExpr, *syntax.Assign, *syntax.Redirect,
		*syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
	default:
		p.notPlain()
	}
}

func (p *parser) statement(stmt *syntax.Stmt) {
	if stmt.Background || stmt.Coprocess {
		p.notPlain()
	}
	var call Call
	if left, piped := p.pipedFrom[stmt]; piped {
		call.Fed, call.input = true, echoed(left)
	}
	simple, isSimple := stmt.Cmd.(*syntax.CallExpr)
	if isSimple {
		call.Assigns, call.Args = p.assignments(simple.Assigns), words(simple.Args)
	}
	for _, redirect := range stmt.Redirs {
		p.redirect(&call, redirect)
	}
	if !isSimple && len(stmt.Redirs) == 0 {
		return
	}
	if len(call.Args) == 0 || slices.ContainsFunc(slices.Concat(call.Assigns, call.Args, call.Reads, call.Writes), Word.computed) {
		p.notPlain()
	}
	if p.function != "" && call.Program() == p.function && p.functionEnd.After(stmt.Pos()) && (call.Fed || stmt.Background) {
		p.script.ForkBomb = true
	}
	p.add(call)
}

func (p *parser) add(call Call) {
	call.Wrapped = p.depth > 0
	p.script.Calls = append(p.script.Calls, call)
	if p.depth == maxDepth {
		p.err = errTooDeep
		return
	}
	p.depth++
	p.unwrap(call)
	p.depth--
}

func (p *parser) assignments(assigns []*syntax.Assign) []Word {
	var all []Word
	for _, assign := range assigns {
		if assign.Name == nil || assign.Append || assign.Index != nil || assign.Array != nil {
			p.notPlain()
			continue
		}
		value := word(assign.Value)
		if strings.Contains(value.Text, ":~") { // expanded in assignments only
			value.Form = Computed
		}
		value.Text = assign.Name.Value + "=" + value.Text
		all = append(all, value)
	}
	return all
}

func (p *parser) redirect(call *Call, redirect *syntax.Redirect) {
	if redirect.N != nil && !isNumber(redirect.N.Value) { // {name}> sets a variable
		p.notPlain()
	}
	target := word(redirect.Word)
	duplicates := redirect.Op == syntax.DplOut || redirect.Op == syntax.DplIn
	switch {
	case redirect.Op == syntax.Hdoc || redirect.Op == syntax.DashHdoc:
		call.Fed, call.input = true, word(redirect.Hdoc).Text
		p.notPlain()
	case redirect.Op == syntax.WordHdoc:
		call.Fed, call.input = true, target.Text
		p.notPlain()
	case target.Text == "/dev/null", duplicates && (target.Text == "1" || target.Text == "2"):
	case redirect.Op == syntax.RdrIn:
		call.Fed, call.Reads = true, append(call.Reads, target)
	default:
		call.Writes = append(call.Writes, target)
	}
}

// echoed returns the text that an echo or a printf writes to its pipe.
func echoed(stmt *syntax.Stmt) string {
	simple, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok {
		return ""
	}
	call := Call{Args: words(simple.Args)}
	if name := call.Program(); name != "echo" && name != "printf" {
		return ""
	}
	return join(skipOptions(call.Args[1:], ""))
}

func isNumber(text string) bool {
	return text != "" && strings.Trim(text, "0123456789") == ""
}
