package approval

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"hermes-acp/agentcore/approval/gitrepo"
	"hermes-acp/agentcore/approval/script"
	"hermes-acp/internal/fspath"
)

// Limits of what is checked against the disk. A larger command asks.
const (
	maxDirs  = 16
	maxWords = 1000
)

// review checks a plain command's calls against the disk and the environment.
type review struct {
	policy *Policy
	effect Effect
	// dirs are all the folders that the shell may be in by now: a cd can fail,
	// be skipped, or happen in a pipe.
	dirs []string
	// lost is true after a cd whose target is not known.
	lost bool

	readOnly bool
	usesGit  bool
	// open are the calls that need a rule or the user's word.
	open []openCall
	// concern is the first thing found that the user might not expect.
	concern string
}

// openCall is a call with the rules that would cover it; either may be "".
type openCall struct {
	script.Call
	exact, wildcard string
}

func (c openCall) widestRule() string { return cmp.Or(c.wildcard, c.exact) }

func (p *Policy) review(e Effect, parsed *script.Script) *review {
	r := &review{policy: p, effect: e, dirs: []string{e.Dir}, readOnly: parsed.Plain}
	if !parsed.Plain {
		return r
	}
	words := 0
	for _, call := range parsed.Calls {
		if call.Wrapped {
			continue
		}
		if words += len(call.Args) + len(call.Reads); words > maxWords || r.lost {
			r.readOnly, r.open = false, append(r.open, openCall{Call: call})
			continue
		}
		if !r.passes(call) {
			r.open = append(r.open, r.rulesFor(call))
		}
		r.follow(call)
	}
	return r
}

// reason returns the concern as a sentence followed by a space, or "".
func (r *review) reason() string {
	if r.concern == "" {
		return ""
	}
	return r.concern + ". "
}

// note records a concern and returns false, the answer of the check that found it.
func (r *review) note(format string, args ...any) bool {
	if r.concern == "" {
		r.concern = fmt.Sprintf(format, args...)
	}
	return false
}

// passes reports whether the call only reads, and only what the file tools could.
func (r *review) passes(call script.Call) bool {
	reading, known := call.Reading()
	if !known || !r.isSystemProgram(call.Args[0].Text, reading) {
		r.readOnly = false
		return false
	}
	if reading.Git != nil && !r.gitPasses(*reading.Git) {
		return false
	}
	if reading.Recursive {
		return r.note("A recursive search also prints files such as .env; search_files leaves them out")
	}
	// A cd is judged by where it leads, so that it can lead back in.
	if call.Program() != "cd" && !r.mayList(".") {
		return false
	}
	return all(reading.Listed, r.mayList) && all(reading.Opened, func(path string) bool {
		// Given a folder beyond its repository, git diff prints untracked files too.
		return r.mayOpen(path) && (reading.Git != nil && filepath.IsLocal(path) || r.isNoFolder(path))
	})
}

func all[T any](items []T, ok func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !ok(item) })
}

// everywhere checks a path from each folder that the shell may be in.
func (r *review) everywhere(path string, ok func(path string) bool) bool {
	return all(r.dirs, func(dir string) bool { return ok(fspath.From(dir, path)) })
}

func (r *review) mayList(path string) bool {
	return r.everywhere(path, func(path string) bool {
		resolved := fspath.Resolve(path)
		return r.policy.inWorkspace(resolved) || r.note("%s is outside the workspace", resolved)
	})
}

func (r *review) mayOpen(path string) bool {
	return r.everywhere(path, func(path string) bool {
		f := r.policy.locate(path)
		if f.read != Allow {
			return r.note("%s is %s", f.shown, f.what)
		}
		return f.inside || r.note("%s is outside the workspace", f.shown)
	})
}

// isNoFolder exists because diff, given a folder, prints the files in it.
func (r *review) isNoFolder(path string) bool {
	return r.everywhere(path, func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || !info.IsDir()
	})
}

// isSystemProgram looks name up as the shell will.
func (r *review) isSystemProgram(name string, reading script.Reading) bool {
	if reading.Builtin {
		return true
	}
	if r.effect.EnvChanged {
		return r.note("An earlier command changed the environment")
	}
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	for _, entry := range filepath.SplitList(r.effect.getenv("PATH")) {
		found := false
		if !r.everywhere(filepath.Join(entry, name), func(path string) bool {
			info, err := os.Stat(path)
			if err != nil {
				return true
			}
			found = filepath.IsAbs(entry) && info.Mode().IsRegular() && (info.Mode()&0o111 != 0 || runtime.GOOS == "windows")
			return !r.policy.inWorkspace(fspath.Resolve(path)) && !r.policy.inWorkspace(fspath.Resolve(filepath.Dir(path)))
		}) {
			return r.note("The %s on PATH comes from the workspace", name)
		}
		if found {
			return true
		}
	}
	return false
}

func (r *review) gitPasses(reading script.GitReading) bool {
	secret := ""
	tracked := func(path []byte) {
		if name := path[bytes.LastIndexByte(path, '/')+1:]; bytes.HasPrefix(name, []byte(".")) && isEnvFile(string(name)) {
			secret = string(path)
		}
	}
	inert := all([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE"}, func(name string) bool {
		return r.effect.getenv(name) == "" || r.note("%s is set", name)
	}) && all(r.dirs, func(dir string) bool {
		err := gitrepo.Inspect(dir, tracked)
		return err == nil || r.note("Git is not known to be safe here: %v", err)
	})
	if !inert {
		r.readOnly = false
		return false
	}
	r.usesGit = true
	return secret == "" || !reading.Contents || r.note("Git could print %s, which it tracks", secret)
}

// rulesFor gives no rule outside the workspace, and no wildcard whose star
// would stand for a path outside it or a protected one.
func (r *review) rulesFor(call script.Call) openCall {
	open := openCall{Call: call}
	if !r.mayList(".") {
		return open
	}
	open.exact = call.Exact()
	if rule, rest := call.Wildcard(); all(rest, r.isOrdinary) {
		open.wildcard = rule
	}
	return open
}

func (r *review) isOrdinary(arg script.Word) bool {
	return r.everywhere(pathIn(arg.Text), func(path string) bool {
		f := r.policy.locate(path)
		return f.inside && f.protection == unprotected
	})
}

// pathIn returns the part of an argument that may be a path: the value of
// --name=value or -Xvalue, or else all of it.
func pathIn(arg string) string {
	if _, value, ok := strings.Cut(arg, "="); ok && !strings.ContainsAny(arg[:len(arg)-len(value)], `/\`) {
		return value
	}
	if len(arg) > 2 && arg[0] == '-' {
		return arg[2:]
	}
	return arg
}

// follow adds the folders to which the call may move the shell.
func (r *review) follow(call script.Call) {
	if !slices.Contains([]string{"cd", "pushd", "popd", "builtin", "command", "eval"}, call.Program()) {
		return
	}
	reading, known := call.Reading()
	if !known || r.effect.getenv("CDPATH") != "" && !filepath.IsAbs(reading.Listed[0]) {
		r.lost = true
		return
	}
	for _, dir := range r.dirs {
		// The shell takes ".." by name first, and by links if that fails.
		target := fspath.From(dir, reading.Listed[0])
		r.dirs = append(r.dirs, filepath.Clean(target), fspath.Resolve(target))
	}
	slices.Sort(r.dirs)
	r.dirs = slices.Compact(r.dirs)
	r.lost = len(r.dirs) > maxDirs
}
