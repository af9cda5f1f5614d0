package approval

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"hermes-acp/agentcore/approval/script"
	"hermes-acp/agentcore/config"
)

var (
	modeKey = config.Declare("approvals.mode", "manual",
		"`off` runs commands without asking. Any other value leaves that to the session's mode.")
	timeoutKey = config.Declare("approvals.timeout", 0.0,
		"Seconds to wait for an answer to an approval. 0 waits for ever.")
	denyKey = config.Declare[[]string]("approvals.deny", nil,
		"Globs of commands that are refused in every mode, whatever their case.")
	allowlistKey = config.Declare[[]string]("command_allowlist", nil,
		"Commands, or globs of commands, that run without asking.")
)

// Timeout returns how long an approval may stay unanswered, or 0 for no limit.
func Timeout(cfg *config.Config) time.Duration {
	const year = 365 * 24 * 60 * 60
	return time.Duration(min(max(timeoutKey.Get(cfg), 0), year) * float64(time.Second))
}

// approvalsOff accepts "false" because upstream reads a bare off as a boolean,
// and writes it back as one.
func approvalsOff(cfg *config.Config) bool {
	mode := strings.ToLower(strings.TrimSpace(modeKey.Get(cfg)))
	return mode == "off" || mode == "false"
}

// deniedBy returns the approvals.deny glob that matches the command or any call in it.
func deniedBy(cfg *config.Config, command string, calls []script.Call) (glob string, denied bool) {
	for _, glob := range denyKey.Get(cfg) {
		matches := func(text string) bool {
			return text != "" && matchGlob(strings.ToLower(glob), strings.ToLower(strings.TrimSpace(text)))
		}
		if matches(command) || slices.ContainsFunc(calls, func(call script.Call) bool {
			text := call.Text()
			return text != "" && (matches(text) || matches(call.Program()+text[len(call.Args[0].Text):]))
		}) {
			return glob, true
		}
	}
	return "", false
}

func allowlisted(cfg *config.Config, call script.Call) bool {
	if !call.SelfContained() {
		return false
	}
	text := call.Exact()
	if text == "" && len(call.Assigns) == 0 {
		text = call.Text()
	}
	return text != "" && slices.ContainsFunc(allowlistKey.Get(cfg), func(entry string) bool {
		// Upstream also stores the labels of its danger categories here. This
		// is the one label that is a working command.
		return entry != "find -delete" && matchGlob(entry, text)
	})
}

var compiledGlobs sync.Map // string to *regexp.Regexp

// matchGlob follows Python's fnmatch, in which * also crosses slashes and lines.
func matchGlob(glob, text string) bool {
	glob = strings.TrimSpace(glob)
	compiled, ok := compiledGlobs.Load(glob)
	if !ok {
		compiled, _ = regexp.Compile(globToRegexp(glob)) // a range such as [z-a] matches nothing
		compiledGlobs.Store(glob, compiled)
	}
	re := compiled.(*regexp.Regexp)
	return glob == text || re != nil && re.MatchString(text)
}

func globToRegexp(glob string) string {
	var re strings.Builder
	for i := 0; i < len(glob); i++ {
		switch set := bracketSet(glob[i:]); {
		case glob[i] == '*':
			re.WriteString(".*")
		case glob[i] == '?':
			re.WriteString(".")
		case set != "":
			members, negated := strings.CutPrefix(set, "!")
			re.WriteString("[")
			if negated {
				re.WriteString("^")
			}
			re.WriteString(regexp.QuoteMeta(members) + "]")
			i += len(set) + 1
		default:
			re.WriteString(regexp.QuoteMeta(glob[i : i+1]))
		}
	}
	return "(?s)^" + re.String() + "$"
}

// bracketSet returns what stands between the brackets with which glob starts.
// The first member may itself be a closing bracket.
func bracketSet(glob string) string {
	first := 2
	if strings.HasPrefix(glob, "[!") {
		first = 3
	}
	if glob[0] != '[' || len(glob) <= first {
		return ""
	}
	end := strings.IndexByte(glob[first:], ']')
	if end < 0 {
		return ""
	}
	return glob[1 : first+end]
}
