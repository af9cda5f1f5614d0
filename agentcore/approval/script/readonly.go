package script

import (
	"slices"
	"strings"
)

// Reading describes a call that writes nothing and starts nothing, provided
// that its program is the system's own.
type Reading struct {
	// Opened are the files whose contents it may print.
	Opened []string
	// Listed are the paths of which it prints only names and sizes.
	Listed []string
	// Recursive is true if it may print files that it does not name.
	Recursive bool
	// Builtin is true if the shell runs it without looking at PATH.
	Builtin bool
	// Git is set for git, whose safety also depends on the repository.
	Git *GitReading
}

// options are the safe options of a program, as lists separated by spaces.
type options struct {
	letters string // short, without a value; not separated
	valued  string // short, with a value; not separated
	long    string // without the dashes; a final "=" demands an attached value
}

const digits = "0123456789"

// Reading returns what the call reads, or false unless it is known to only read.
func (c Call) Reading() (Reading, bool) {
	if len(c.Args) == 0 || len(c.Assigns) > 0 || len(c.Writes) > 0 {
		return Reading{}, false
	}
	args, argsKnown := literals(c.Args)
	inputs, inputsKnown := literals(c.Reads)
	if !argsKnown || !inputsKnown {
		return Reading{}, false
	}
	reading, ok := readingOf(args[0], args[1:])
	reading.Opened = append(reading.Opened, inputs...)
	return reading, ok
}

func literals(words []Word) ([]string, bool) {
	texts := make([]string, len(words))
	for i, w := range words {
		if w.Form != Literal {
			return nil, false
		}
		texts[i] = w.Text
	}
	return texts, true
}

func readingOf(program string, args []string) (Reading, bool) {
	switch program {
	case "echo", "pwd", "true", "false":
		return Reading{Builtin: true}, true
	case "cd":
		return Reading{Builtin: true, Listed: args}, len(args) == 1 && !strings.HasPrefix(args[0], "-")
	case "basename", "dirname", "tr", "uname", "whoami":
		return Reading{}, true
	case "which":
		_, _, ok := options{letters: "a"}.parse(args)
		return Reading{}, ok
	case "ls":
		return options{letters: "1aAdFghilnoprRsStu", long: "all color group-directories-first"}.lists(args)
	case "du":
		return options{letters: "achkms", valued: "d", long: "max-depth="}.lists(args)
	case "cat":
		return options{letters: "AbensTtv"}.opens(args)
	case "head", "tail":
		return options{letters: digits + "qv", valued: "cn", long: "lines= bytes="}.opens(args)
	case "wc":
		return options{letters: "clLmw"}.opens(args)
	case "cut":
		return options{letters: "s", valued: "bcdf"}.opens(args)
	case "sort":
		return options{letters: "bfhnruV", valued: "kt"}.opens(args)
	case "diff":
		return options{letters: "bBiquw", valued: "U"}.opens(args)
	case "uniq": // a second operand is its output
		reading, ok := options{letters: "cdiu"}.opens(args)
		return reading, ok && len(reading.Opened) <= 1
	case "sed":
		return sedReading(args)
	case "grep":
		return searchReading(args, options{
			letters: digits + "acEFhHiIlLnoPqrRsvwx", valued: "ABCem",
			long: "color include= exclude= exclude-dir= line-number ignore-case",
		})
	case "rg":
		reading, ok := searchReading(args, options{letters: "cFHilnNoSsvw", valued: "ABCegmtT", long: "color= files hidden no-heading"})
		reading.Recursive = true
		return reading, ok
	case "find":
		return findReading(args)
	case "git":
		return gitReading(args)
	}
	return Reading{}, false
}

// parse returns the operands and the short options seen. BSD programs take
// every word after the first operand as a file, so those count as both.
func (o options) parse(args []string) (operands []string, seen string, ok bool) {
	var letters []byte
	isValue := false
	for i, arg := range args {
		if len(operands) > 0 || !isValue && (arg == "-" || !strings.HasPrefix(arg, "-")) {
			operands = append(operands, arg)
		}
		switch {
		case isValue && strings.HasPrefix(arg, "-"): // programs disagree on what this is
			return nil, "", false
		case isValue:
			isValue = false
		case arg == "--":
			return append(operands, args[i+1:]...), string(letters), true
		case strings.HasPrefix(arg, "--"):
			name, _, hasValue := strings.Cut(arg[2:], "=")
			if !listed(o.long, name) && (!hasValue || !listed(o.long, name+"=")) {
				return nil, "", false
			}
		case strings.HasPrefix(arg, "-"):
			group := strings.TrimLeft(arg[1:], o.letters)
			if group != "" && !strings.Contains(o.valued, group[:1]) {
				return nil, "", false
			}
			isValue = len(group) == 1
			letters = append(letters, arg[1:len(arg)-max(len(group)-1, 0)]...)
		}
	}
	return operands, string(letters), true
}

func (o options) opens(args []string) (Reading, bool) {
	operands, _, ok := o.parse(args)
	return Reading{Opened: operands}, ok
}

func (o options) lists(args []string) (Reading, bool) {
	operands, _, ok := o.parse(args)
	return Reading{Listed: operands}, ok
}

func searchReading(args []string, o options) (Reading, bool) {
	operands, seen, ok := o.parse(args)
	if !strings.Contains(seen, "e") && len(operands) > 0 {
		operands = operands[1:] // the pattern
	}
	return Reading{Opened: operands, Recursive: strings.ContainsAny(seen, "rR")}, ok
}

// sedReading knows only `sed -n 10,20p`: other scripts can write and run.
func sedReading(args []string) (Reading, bool) {
	if len(args) < 2 || args[0] != "-n" || strings.TrimLeft(args[1], digits+",$") != "p" {
		return Reading{}, false
	}
	return options{}.opens(args[2:])
}

func findReading(args []string) (Reading, bool) {
	first := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") || arg == "(" || arg == "!" })
	if first < 0 {
		first = len(args)
	}
	for i := first; i < len(args); i++ {
		switch {
		case listed("-name -iname -path -ipath -type -maxdepth -mindepth -size -mtime -mmin", args[i]):
			i++
		case !listed("( ) ! -not -o -or -a -and -print -print0 -prune -empty", args[i]):
			return Reading{}, false
		}
	}
	return Reading{Listed: slices.Clip(args[:first])}, true
}
