// Package sandbox confines commands with bubblewrap. It builds their argument
// lists; package shell starts and ends them.
package sandbox

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"hermes-acp/internal/fspath"
)

const (
	// SharedFile is where a command finds the file given to Confine.
	SharedFile = "/run/hermes-acp/shared"
	cacheDir   = "/run/hermes-acp/cache"
)

// Layout says what a command sees. What it does not name is read-only.
type Layout struct {
	// Roots are writable, with links resolved. Hidden paths cannot be read, nor ReadOnly ones written.
	Roots, Hidden, ReadOnly []string
	// HidesName chooses the names of files that are hidden anywhere under the roots.
	HidesName func(name string) bool
	// Caches is the folder for every workspace's build caches.
	Caches string
}

// Box is one session's sandbox. Its commands share a /tmp.
type Box struct {
	layout func() Layout

	mu  sync.Mutex
	tmp string
}

// New returns a box that asks for its layout before each command.
func New(layout func() Layout) *Box { return &Box{layout: layout} }

// Close removes the private /tmp. End the commands first.
func (b *Box) Close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.tmp != "" {
		_ = os.RemoveAll(b.tmp) // what remains is in the system's temporary folder
	}
}

func (b *Box) privateTmp() (dir string, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.tmp == "" {
		b.tmp, err = os.MkdirTemp("", "hermes-acp-sandbox-")
	}
	return b.tmp, err
}

// Shares reports whether a path means the same writable place inside and outside.
func (b *Box) Shares(path string) bool { return withinAny(b.layout().Roots, fspath.Resolve(path)) }

func withinAny(dirs []string, path string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return fspath.Within(dir, path) })
}

// HostPath returns where a path that a command sees lies outside the sandbox.
func (b *Box) HostPath(path string) string {
	if !fspath.Within("/tmp", path) || b.Shares(path) {
		return path
	}
	tmp, _ := b.privateTmp() // Confine reports the fault
	return filepath.Join(tmp, strings.TrimPrefix(path, "/tmp"))
}

// Adapt fits an environment to the sandbox: it points at the private folders,
// and loses what looks like a credential or leads to the host's services.
func Adapt(env map[string]string) {
	maps.DeleteFunc(env, func(name, _ string) bool {
		return slices.ContainsFunc(strings.Split(strings.ToUpper(name), "_"), func(word string) bool {
			return slices.Contains([]string{"KEY", "APIKEY", "PAT", "PASS", "AUTH", "AUTHTOKEN", "CREDENTIALS", "PROXY", "DBUS"}, word) ||
				strings.HasSuffix(word, "TOKEN") || strings.Contains(word, "SECRET") || strings.Contains(word, "PASSW")
		})
	})
	maps.Copy(env, map[string]string{
		"TMPDIR": "/tmp", "TMP": "/tmp", "TEMP": "/tmp", "XDG_RUNTIME_DIR": "/run", "XDG_CACHE_HOME": cacheDir,
		"GOCACHE": cacheDir + "/go-build", "npm_config_cache": cacheDir + "/npm", "npm_config_update_notifier": "false",
		// Go would take the stand-in for a missing .git for a broken repository.
		"GOFLAGS": strings.TrimSpace(env["GOFLAGS"] + " -buildvcs=false"),
	})
	// NixOS and fnm reach their programs through links under /run.
	path := filepath.SplitList(env["PATH"])
	for i, dir := range path {
		if strings.HasPrefix(dir, "/run/") {
			path[i] = fspath.Resolve(dir)
		}
	}
	env["PATH"] = strings.Join(path, ":")
}

// Launch is how to start a confined program.
type Launch struct {
	// Argv goes before the program's own. Start it with an empty environment, since
	// bubblewrap itself is not confined, and with Files as descriptors 3 and up.
	Argv  []string
	Files []*os.File

	options  []string
	standIns []*standIn
}

// Close releases what the launch holds, once the program has ended.
func (l *Launch) Close() {
	for _, file := range l.Files {
		file.Close()
	}
	for _, s := range l.standIns {
		s.release()
	}
}

// Confine prepares to run a program in dir with the NAME=value pairs of env.
// It can read and write shared, if that is set, as SharedFile.
func (b *Box) Confine(ctx context.Context, dir string, env []string, shared *os.File) (*Launch, error) {
	l := &Launch{options: []string{
		"--unshare-all", "--die-with-parent", "--cap-drop", "ALL",
		"--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/run",
	}}
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		l.add("--setenv", name, value)
	}
	if shared != nil {
		l.add("--bind", shared.Name(), SharedFile)
	}
	if b.Shares(dir) {
		dir = fspath.Resolve(dir)
	}
	l.add("--chdir", dir)
	if err := b.complete(ctx, l); err != nil {
		l.Close()
		return nil, err
	}
	return l, nil
}

func (b *Box) complete(ctx context.Context, l *Launch) error {
	layout := b.layout()
	bwrap, err := program()
	if err != nil {
		return err
	}
	if home, err := os.UserHomeDir(); err == nil && withinAny(layout.Roots, fspath.Resolve(home)) {
		return errors.New("the workspace holds your whole home folder, which a sandbox cannot protect; open a project's folder")
	}
	tmp, err := b.privateTmp()
	caches := filepath.Join(layout.Caches, fmt.Sprintf("%.8x", sha256.Sum256([]byte(layout.Roots[0]))))
	if err := errors.Join(err, os.MkdirAll(caches, 0o700)); err != nil {
		return err
	}
	l.add("--bind", tmp, "/tmp", "--bind", caches, cacheDir)
	if err := l.mountAll(ctx, layout); err != nil {
		return err
	}
	filter, err := l.passData(seccompFilter())
	if err != nil {
		return err
	}
	l.add("--seccomp", filter)
	// In a file, the variables do not show in the list of processes.
	options, err := l.passData([]byte(strings.Join(l.options, "\x00") + "\x00"))
	l.Argv = []string{bwrap, "--args", options, "--"}
	return err
}

func (l *Launch) add(options ...string) { l.options = append(l.options, options...) }

// pass returns the descriptor that bubblewrap will have the file as.
func (l *Launch) pass(file *os.File) string {
	l.Files = append(l.Files, file)
	return fmt.Sprint(2 + len(l.Files))
}

func (l *Launch) passData(data []byte) (string, error) {
	file, err := os.CreateTemp("", "hermes-acp-sandbox-")
	if err != nil {
		return "", err
	}
	unlinkErr := os.Remove(file.Name())
	_, err = file.WriteAt(data, 0)
	return l.pass(file), errors.Join(unlinkErr, err)
}
