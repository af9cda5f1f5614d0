package script

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// The commands in these tests are only ever parsed.

var project = Place{Dir: "/home/me/project", Home: "/home/me"}

func parse(t *testing.T, command string) *Script {
	t.Helper()
	s, err := Parse(command)
	if err != nil {
		t.Fatalf("Parse(%q): %v", command, err)
	}
	return s
}

func TestPlain(t *testing.T) {
	for want, commands := range map[bool][]string{
		true: {"a && b || c; d\ne | f", "a 2>&1 >/dev/null", `a 'b $c' "d e" \$f`, "A=b c *.go", "git show HEAD~1", `sh -c 'echo $X'`, "a # $(b)"},
		false: {
			"a $b", "a $(b)", "a `b`", `a "$b"`, "a <(b)", "a {b,c}", "a ~", "a x=~", `a $'\x41'`, "a $((1))", "a &", "(a)", "{ a; }",
			"A=b", "A=$b c", "export A=b", "if a; then b; fi", "f() { a; }", "> a", "a > $b", "a <<< b", "a <<E\nb\nE", "a {fd}>&1", "a\r\nb",
		},
	} {
		for _, command := range commands {
			if got := parse(t, command).Plain; got != want {
				t.Errorf("%q: plain = %v", command, got)
			}
		}
	}
}

func TestCatastrophe(t *testing.T) {
	blocked := []string{
		"rm -rf /", "rm -fr /*", "rm --recursive /etc/", "/bin/rm -R //", `\rm -r "$HOME"`, "r''m -r ${HOME}/*", "rm -r ~", "rm -r ..", "rm /us? -r",
		"cd / && rm -rf *", "cd; rm -rf .", "find / -delete", "mkfs.ext4 /dev/sda1", "dd if=x of=/dev/nvme0n1", "cat x > /dev/sda", "{ a; } >/dev/disk2",
		":(){ :|:& };:", "f() { f & f; }; f", "kill -9 -1", "shutdown -h now", "systemctl reboot", "init 0",
		"echo / | xargs rm -rf", "echo reboot | sh", "bash <<E\nreboot\nE", "env -S 'rm -rf /'", `find . -exec reboot \;`,
	}
	wrappers := []string{"%s", "sudo -u root %s", "env A=b nice -n 5 %s", "timeout -s 9 5 %s", "xargs -n 1 %s", "echo $(%s)", "a && (%s) &", "eval %s"}
	for _, wrapper := range wrappers {
		blocked = append(blocked, fmt.Sprintf(wrapper, "rm -rf /"))
	}
	for _, command := range blocked {
		for _, command := range []string{command, "sudo bash -lc " + quote(command)} {
			if parse(t, command).Catastrophe(project) == "" {
				t.Errorf("%q is not blocked", command)
			}
		}
	}
	for _, command := range []string{
		"rm -rf build /tmp/x ~/project/out", "rm -rf *", "rm -r '~'", "rm -rf $DIR", "cd $DIR && rm -rf ..", "rm /etc", `git commit -m "rm -rf /"`,
		"echo reboot", "command -v shutdown", "kill -1 123", "dd if=/dev/sda of=/dev/null", "f() { a; }; b | f", "find . -name x -delete",
	} {
		if harm := parse(t, command).Catastrophe(project); harm != "" {
			t.Errorf("%q is blocked: %s", command, harm)
		}
	}
}

func TestCallsBeforeASyntaxErrorCount(t *testing.T) {
	if s, err := Parse("reboot\nfi"); err == nil || s.Plain || s.Catastrophe(project) == "" {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestLimits(t *testing.T) {
	for _, command := range []string{
		strings.Repeat("a", maxBytes+1), strings.Repeat("sudo ", 100), strings.Repeat("eval ", 50_000),
		strings.Repeat("(", maxBytes), strings.Repeat("f() ", 100_000) + "a", strings.Repeat("a|", 5000) + "a",
	} {
		if _, err := Parse(command); err == nil {
			t.Errorf("%.20q… passed the limits", command)
		}
	}
}

func TestReading(t *testing.T) {
	for command, opened := range map[string]string{
		"ls -la src": "", "cat a - <b": "a - b", "head -n 5 a": "a", "tail -20 a -n b": "a -n b", "sed -n '1,$p' a": "a",
		"grep -n -A2 x a": "a", "grep -e x a": "a", "grep a -ie x": "a -ie x", "grep -- -x a": "a", "find . -name '*.go' -type f": "",
		"git status -sb": "", "git log --oneline -5 -- a": "", "git log -p a": "a", "git show HEAD:a": "a", "git branch -a": "",
	} {
		reading, ok := parse(t, command).Calls[0].Reading()
		if got := strings.Join(reading.Opened, " "); !ok || got != opened {
			t.Errorf("%q: read-only %v, opens %q, want %q", command, ok, got, opened)
		}
	}
	for _, command := range []string{
		"rm a", "./ls", "env ls", "A=b ls", "ls > a", "ls >& a", "cat *", "tail -f a", "sort -o a b", "sort -ro a", "sort --compress-program=x", "uniq a b",
		"sed -i s/a/b/ c", "sed -n 'w x' a", "sed -n 1p a -i", "find . -delete", "find -L .", "find . -fprint a", "grep -f a b", "grep --exclude -m x a",
		"rg --pre x y", "printf -v PATH x", "cd -", "git -c a=b status", "git -C a status", "git diff --output=a", "git log -1n --output=a",
		"git diff --no-index a b", "git diff --ext-diff", "git log --format=%G?", "git branch a", "git branch -D a", "git tag a", "git stash",
	} {
		if _, ok := parse(t, command).Calls[0].Reading(); ok {
			t.Errorf("%q counts as read-only", command)
		}
	}
}

func TestRules(t *testing.T) {
	for _, c := range []struct{ command, exact, wildcard string }{
		{"go  test './...'", "go test ./...", "go test *"},
		{"CGO_ENABLED=0 go build 2>&1", "CGO_ENABLED=0 go build", "CGO_ENABLED=0 go build *"},
		{"pytest tests/*.py", "", "pytest *"},
		{"npm run lint", "npm run lint", "npm run lint *"},
		{"go test -exec x", "go test -exec x", ""},
		{"go test *", "", ""},
		{"go run x", "go run x", ""},
		{"rm -r build", "rm -r build", ""},
		{"rm '*'", "rm '*'", ""},
		{"rm *", "", ""},
		{"sudo go test", "sudo go test", ""},
		{"python -c 'print(1)'", "python -c 'print(1)'", ""},
		{"'A=b' c", "", ""},
		{"go test > a", "", ""},
		{"python < a", "", ""},
		{"a 'b\nc'", "", ""},
	} {
		call := parse(t, c.command).Calls[0]
		if wildcard, _ := call.Wildcard(); call.Exact() != c.exact || wildcard != c.wildcard {
			t.Errorf("%q: rules %q and %q", c.command, call.Exact(), wildcard)
		}
	}
}

func TestEveryLaterStageOfAPipeIsFed(t *testing.T) {
	for i, call := range parse(t, "a | b | c |& d").Calls {
		if call.Fed != (i > 0) {
			t.Errorf("%s: fed = %v", call.Text(), call.Fed)
		}
	}
}

// FuzzParse checks that nothing panics, and that a rule reads back as the very call that it was made from.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{`A=b go test "a b" 'c'\''d' 2>&1 | tail -n 5`, "sudo sh -c 'cd ~; xargs a' <<E\n$(b)\nE", `find . -exec a {} \;`, "git log -pn1 -- a"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, command string) {
		s, _ := Parse(command)
		s.Catastrophe(project)
		for _, call := range s.Calls {
			call.Reading()
			call.Wildcard()
			if !s.Plain || call.Wrapped || call.Exact() == "" {
				continue
			}
			// The leading assignment keeps a program named like a keyword a program.
			again, _ := Parse("A=b " + call.Exact())
			if len(again.Calls) == 0 || !slices.Equal(again.Calls[0].Args, call.Args) {
				t.Errorf("%q gave the rule %q, which means something else", command, call.Exact())
			}
		}
	})
}
