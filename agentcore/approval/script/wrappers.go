package script

import (
	"slices"
	"strings"
)

// unwrap adds the commands that call would start.
func (p *parser) unwrap(call Call) {
	if len(call.Args) == 0 {
		return
	}
	args := call.Args[1:]
	start := func(args []Word) {
		if len(args) > 0 {
			p.add(Call{Args: args, Fed: call.Fed, input: call.input})
		}
	}
	switch call.Program() {
	case "sudo", "doas":
		start(skipAssignments(skipOptions(args, "-u -g -h -p -C -D -R -T -U -r -t --user --group --chdir")))
	case "env":
		if i := slices.IndexFunc(args, func(w Word) bool { return w.Text == "-S" }); i >= 0 {
			p.parse(join(args[i+1:]))
		}
		start(skipAssignments(skipOptions(args, "-u -C -P --unset --chdir")))
	case "command":
		if !hasLetter(args[:min(1, len(args))], "vV") {
			start(skipOptions(args, ""))
		}
	case "builtin", "nohup", "setsid", "time", "busybox":
		start(skipOptions(args, ""))
	case "exec", "nice", "ionice", "stdbuf":
		start(skipOptions(args, "-a -n -c -i -o -e"))
	case "timeout", "chroot", "flock":
		rest := skipOptions(args, "-s -k -w --signal --kill-after")
		start(rest[min(1, len(rest)):])
	case "xargs":
		if rest := skipOptions(args, "-a -d -E -I -L -n -P -s"); len(rest) > 0 {
			p.add(Call{Args: appendFields(rest, call.input)})
		}
	case "find":
		for _, command := range findCommands(args) {
			start(command)
		}
	case "eval", "watch":
		p.parse(join(skipOptions(args, "-n")))
	case "sh", "bash", "zsh", "dash", "ksh", "ash", "su":
		p.parse(shellSource(args, call.input))
	}
}

// skipOptions drops leading options; those listed in withValue take the next word too.
func skipOptions(args []Word, withValue string) []Word {
	for len(args) > 0 && strings.HasPrefix(args[0].Text, "-") {
		option := args[0].Text
		args = args[1:]
		if listed(withValue, option) && len(args) > 0 {
			args = args[1:]
		}
	}
	return args
}

func skipAssignments(args []Word) []Word {
	for len(args) > 0 && strings.Contains(args[0].Text, "=") {
		args = args[1:]
	}
	return args
}

func appendFields(args []Word, input string) []Word {
	args = slices.Clone(args)
	for field := range strings.FieldsSeq(input) {
		args = append(args, Word{Text: field, Form: Computed})
	}
	return args
}

// findCommands returns what follows each -exec and its kin.
func findCommands(args []Word) [][]Word {
	var commands [][]Word
	for i := 0; i < len(args); i++ {
		if !listed("-exec -execdir -ok -okdir", args[i].Text) {
			continue
		}
		first := i + 1
		for i < len(args) && args[i].Text != ";" && args[i].Text != "+" {
			i++
		}
		commands = append(commands, args[first:i])
	}
	return commands
}

// shellSource returns the script that a shell gets with -c, or else on its input.
func shellSource(args []Word, input string) string {
	for i := range args {
		if hasLetter(args[i:i+1], "c") {
			if rest := skipOptions(args[i+1:], "-o -O"); len(rest) > 0 {
				return rest[0].Text
			}
			break
		}
	}
	return input
}

// hasLetter reports whether a group of short options holds one of letters.
func hasLetter(args []Word, letters string) bool {
	return slices.ContainsFunc(args, func(w Word) bool {
		return strings.HasPrefix(w.Text, "-") && !strings.HasPrefix(w.Text, "--") && strings.ContainsAny(w.Text, letters)
	})
}

// listed reports whether item is in a list separated by spaces. The tables of
// this package are such strings, which cost nothing at start-up.
func listed(list, item string) bool {
	for entry := range strings.FieldsSeq(list) {
		if entry == item {
			return true
		}
	}
	return false
}

func anyListed(list string, args []Word) bool {
	return slices.ContainsFunc(args, func(w Word) bool { return listed(list, w.Text) })
}
