package script

import (
	"slices"
	"strings"
)

// GitReading describes a git command that only reads.
type GitReading struct {
	// Contents is true if it may print what tracked files hold.
	Contents bool
}

const (
	diffOptions = "cached staged stat shortstat numstat name-only name-status summary check patch no-patch " +
		"color no-color unified word-diff diff-filter= no-ext-diff ignore-all-space"
	logOptions = diffOptions + " oneline graph decorate no-decorate all follow reverse merges no-merges first-parent " +
		"abbrev-commit max-count= skip= since= until= author= grep= date= format= pretty"
)

func gitReading(args []string) (Reading, bool) {
	if len(args) > 0 && args[0] == "--no-pager" {
		args = args[1:]
	}
	if len(args) == 0 {
		return Reading{}, false
	}
	command, args := args[0], args[1:]
	o, known := gitOptions(command)
	operands, seen, ok := o.parse(args)
	// With a name, branch and tag create it. %G in a format starts gpg.
	if !known || !ok || listed("branch tag", command) && len(operands) > 0 ||
		slices.ContainsFunc(args, checksSignature) {
		return Reading{}, false
	}
	reading := Reading{Listed: operands, Git: &GitReading{Contents: printsContents(command, seen, args)}}
	if reading.Git.Contents {
		for _, operand := range operands {
			// HEAD:file, :0:file and -L1,2:file all end in the file's name.
			reading.Opened = append(reading.Opened, operand[strings.LastIndexByte(operand, ':')+1:])
		}
	}
	return reading, true
}

func gitOptions(command string) (options, bool) {
	switch command {
	case "status":
		return options{letters: "sbzuno", long: "short branch porcelain untracked-files ignored"}, true
	case "diff":
		return options{letters: digits + "bpswMU", long: diffOptions}, true
	case "log", "show":
		return options{letters: digits + "bipswMU", valued: "nSG", long: logOptions}, true
	case "blame":
		return options{letters: "elsw", valued: "L"}, true
	case "branch":
		return options{letters: "arv", long: "all remotes list show-current"}, true
	case "tag":
		return options{letters: "l", long: "list"}, true
	case "ls-files":
		return options{letters: "cdmosz", long: "cached modified others exclude-standard"}, true
	case "rev-parse":
		return options{long: "abbrev-ref short show-toplevel verify is-inside-work-tree"}, true
	}
	return options{}, false
}

func checksSignature(arg string) bool {
	return strings.Contains(strings.NewReplacer("+", "", "-", "", " ", "").Replace(arg), "%G")
}

func printsContents(command, seen string, args []string) bool {
	return listed("diff show blame", command) || command == "log" && (strings.ContainsAny(seen, "pU") ||
		slices.ContainsFunc(args, func(arg string) bool {
			name, _, _ := strings.Cut(arg, "=")
			return listed("--patch --unified --word-diff --check", name)
		}))
}
