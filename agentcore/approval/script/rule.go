package script

import (
	"slices"
	"strings"
	"unicode"
)

// maxRule is as much as a button can show.
const maxRule = 120

// escapes are the options by which a build tool runs or replaces something of
// the caller's choice. No wildcard covers them.
const escapes = "exec toolexec vettool ldflags gccgoflags overlay o output config Z " +
	"script-shell node-options shell-emulator eval basetemp"

// Exact returns the rule that covers this call and no other, or "" if no rule
// can: the call's text would not say all that it does.
func (c Call) Exact() string {
	if slices.ContainsFunc(c.Args, func(w Word) bool { return w.Form != Literal }) {
		return ""
	}
	return c.rule(len(c.Args), "")
}

// Wildcard returns a rule such as `go test *` and the arguments for which its
// star stands. It returns "" except for well-known build and test commands.
func (c Call) Wildcard() (rule string, rest []Word) {
	n := c.taskWords()
	if n == 0 || slices.ContainsFunc(c.Args[n:], isEscape) {
		return "", nil
	}
	return c.rule(n, " *"), c.Args[n:]
}

// SelfContained reports whether the call's words say all that it does: it
// writes no redirection, and cannot be running a script from its input.
func (c Call) SelfContained() bool {
	if len(c.Args) == 0 || len(c.Writes) > 0 || len(c.Reads) > 0 {
		return false
	}
	_, readsOnly := c.Reading()
	return !c.Fed || readsOnly
}

func (c Call) rule(n int, suffix string) string {
	if !c.SelfContained() || strings.Contains(c.Args[0].Text, "=") {
		return ""
	}
	var parts []string
	for _, assign := range c.Assigns {
		name, value, _ := strings.Cut(assign.Text, "=")
		parts = append(parts, name+"="+quote(value))
	}
	for _, arg := range c.Args[:n] {
		parts = append(parts, quote(arg.Text))
	}
	rule := strings.Join(parts, " ") + suffix
	if len(rule) > maxRule || strings.ContainsFunc(rule, func(r rune) bool { return r == '`' || !unicode.IsPrint(r) }) {
		return ""
	}
	return rule
}

// taskWords counts the leading words that name a known task, or returns 0.
func (c Call) taskWords() int {
	arg := func(i int) string {
		if i >= len(c.Args) || c.Args[i].Form != Literal {
			return ""
		}
		return c.Args[i].Text
	}
	switch program := arg(0); {
	case listed("pytest mypy tsc eslint prettier jest vitest rspec gofmt", program):
		return 1
	case program == "go" && listed("build test vet fmt list doc", arg(1)),
		program == "cargo" && listed("build test check clippy fmt doc bench", arg(1)),
		program == "dotnet" && listed("build test", arg(1)),
		program == "ruff" && listed("check format", arg(1)),
		program == "git" && listed("add commit", arg(1)),
		listed("npm pnpm yarn bun", program) && arg(1) == "test":
		return 2
	case listed("npm pnpm yarn", program) && arg(1) == "run" && listed("build test lint check typecheck format", arg(2)),
		listed("python python3", program) && arg(1) == "-m" && listed("pytest unittest mypy", arg(2)):
		return 3
	}
	return 0
}

func isEscape(w Word) bool {
	name, _, _ := strings.Cut(w.Text, "=")
	if w.Form != Literal { // a pattern could match a file named like an option
		return strings.IndexAny(w.Text, "-*?[") == 0
	}
	return strings.HasPrefix(name, "-") && listed(escapes, strings.TrimLeft(name, "-"))
}
