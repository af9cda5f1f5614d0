package shell

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"hermes-acp/agentcore/config"
)

var (
	initFiles = config.Declare[[]string]("terminal.shell_init_files", nil,
		"Files that bash reads once to set up the environment of commands, in place of the shell's interactive start-up file.")
	autoSource = config.Declare("terminal.auto_source_bashrc", true,
		"Whether the environment of commands includes what ~/.bashrc, ~/.zshrc or their kin export.")
)

// loginLimit bounds each attempt to read the login environment.
const loginLimit = 5 * time.Second

// Login is the environment of the user's login shell. An editor started from
// the desktop lacks it, and with it the PATH to most tools.
type Login struct {
	watchdog *watchdog
	stop     context.CancelFunc
	work     sync.WaitGroup

	// The fields below are set once ready is closed.
	ready  chan struct{}
	shell  string
	env    environment
	caveat string
	err    error
}

// NewLogin starts capturing the login environment in the background.
func NewLogin(cfg *config.Config) *Login { return newLogin(cfg, findShell, loginLimit) }

func newLogin(cfg *config.Config, find func() (string, error), limit time.Duration) *Login {
	ctx, stop := context.WithCancel(context.Background())
	l := &Login{watchdog: &watchdog{}, stop: stop, ready: make(chan struct{})}
	l.work.Go(func() {
		defer close(l.ready)
		if l.shell, l.err = find(); l.err == nil {
			l.load(ctx, cfg, limit)
		} else {
			l.env = parseEnvironment(os.Environ())
		}
	})
	return l
}

// Close ends the capture if it is still running. Close the sessions first.
func (l *Login) Close() {
	l.stop()
	l.work.Wait()
	l.watchdog.close()
}

func (l *Login) wait(ctx context.Context) error {
	select {
	case <-l.ready:
		return l.err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// load settles for less when start-up files hang, exit or start another shell:
// first a login shell that is not interactive, then the server's environment.
func (l *Login) load(ctx context.Context, cfg *config.Config, limit time.Duration) {
	inherited := parseEnvironment(os.Environ())
	files := initFiles.Get(cfg)
	script := sourceScript(files, inherited)
	attempts := []bool{false}
	if autoSource.Get(cfg) && len(files) == 0 {
		attempts = []bool{true, false}
	}
	l.env = inherited
	for _, interactive := range attempts {
		if env, ok := l.capture(ctx, script, interactive, limit); ok {
			l.env = env
			l.env["PATH"] = mergePaths(env["PATH"], os.Getenv("PATH"))
			break
		}
		l.caveat = fmt.Sprintf("The user's shell start-up files exited early or took over %v, so PATH may be incomplete.", limit)
	}
	l.env["TERM"] = "dumb"
}

func (l *Login) capture(owner context.Context, script string, interactive bool, limit time.Duration) (environment, bool) {
	if owner.Err() != nil {
		return nil, false
	}
	file, err := newExchange(script)
	if err != nil {
		return nil, false
	}
	defer file.remove()
	// It has no mark: a daemon that start-up files launch, such as ssh-agent,
	// may come to serve the user's terminals too.
	start := loginLaunch(l.shell, file, interactive)
	start.output = io.Discard
	// Outside the project, no hook such as direnv's runs anything from it.
	start.dir = filepath.VolumeName(l.shell) + string(filepath.Separator)
	job, err := startJob(owner, start)
	if err != nil {
		return nil, false
	}
	l.work.Go(job.supervise)
	ctx, cancel := context.WithTimeout(owner, limit)
	defer cancel()
	if _, err := job.wait(ctx); err != nil {
		return nil, false
	}
	after, ok := file.state()
	return after.env, ok
}

func sourceScript(files []string, env environment) string {
	var script strings.Builder
	for _, file := range files {
		path := filepath.ToSlash(os.ExpandEnv(env.expandHome(file)))
		if quoted, err := syntax.Quote(path, syntax.LangPOSIX); err == nil {
			fmt.Fprintf(&script, "[ -r %s ] && . %[1]s\n", quoted)
		}
	}
	return script.String()
}

// mergePaths restores the inherited folders that a profile dropped by setting
// PATH afresh. Those that led, such as an active virtualenv, still lead.
func mergePaths(login, inherited string) string {
	merged := filepath.SplitList(login)
	var leading []string
	inFront := true
	for _, dir := range filepath.SplitList(inherited) {
		switch {
		case slices.Contains(merged, dir):
			inFront = false
		case !filepath.IsAbs(dir):
		case inFront:
			leading = append(leading, dir)
		default:
			merged = append(merged, dir)
		}
	}
	return strings.Join(append(leading, merged...), string(filepath.ListSeparator))
}
