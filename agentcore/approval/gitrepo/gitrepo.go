// Package gitrepo finds out whether git can safely read a repository. It never
// runs git: even `git status` starts the programs that a repository names.
package gitrepo

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"hermes-acp/internal/fspath"
)

const (
	maxFileBytes = 64 << 20
	// maxFiles bounds the included files and submodules of one inspection.
	maxFiles = 1000
)

// Inspect returns an error, worded for the user, if a reading git command in
// dir might start a program. It calls tracked with each path in the index.
func Inspect(dir string, tracked func(path []byte)) error {
	for top := fspath.Resolve(dir); ; top = filepath.Dir(top) {
		if exists(filepath.Join(top, ".git")) {
			return (&inspection{tracked: tracked}).repository(top)
		}
		if exists(filepath.Join(top, "HEAD")) {
			return fmt.Errorf("%s may be a bare repository", top)
		}
		if top == filepath.Dir(top) {
			return errors.New("the folder is not in a git repository")
		}
	}
}

// Hardening returns the NAME=value pairs that keep git from taking locks,
// starting a monitor or discovering a bare repository. configCount is the
// present GIT_CONFIG_COUNT, whose entries are kept.
func Hardening(configCount string) []string {
	n, _ := strconv.Atoi(configCount) // unset counts as none
	env := []string{"GIT_OPTIONAL_LOCKS=0"}
	for _, s := range []setting{{"core.fsmonitor", "false"}, {"safe.bareRepository", "explicit"}} {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", n, s.key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", n, s.value))
		n++
	}
	return append(env, "GIT_CONFIG_COUNT="+strconv.Itoa(n))
}

type inspection struct {
	tracked func(path []byte)
	files   int
}

func (in *inspection) repository(top string) error {
	gitDir, commonDir, err := in.locate(top)
	if err != nil {
		return err
	}
	settings, err := in.settings(filepath.Join(commonDir, "config"), filepath.Join(gitDir, "config.worktree"))
	if err != nil {
		return err
	}
	hookDirs, hashBytes := []string{filepath.Join(commonDir, "hooks")}, 20
	for _, s := range settings {
		switch {
		case s.startsProgram():
			return fmt.Errorf("the repository's config can make git start a program (%s)", s.key)
		case s.key == "core.worktree" && fspath.Resolve(fspath.From(gitDir, s.value)) != fspath.Resolve(top):
			return errors.New("the repository's config points git at another folder (core.worktree)")
		case s.key == "core.hookspath":
			hookDirs = append(hookDirs, configPath(top, s.value))
		case s.key == "extensions.objectformat" && s.value == "sha256":
			hashBytes = 32
		}
	}
	for _, dir := range hookDirs {
		// git diff refreshes the index even with optional locks off.
		if exists(fspath.From(dir, "post-index-change")) {
			return errors.New("the repository has a post-index-change hook, which git diff runs")
		}
	}
	return in.index(top, gitDir, hashBytes)
}

// locate follows the pointers of submodules and linked worktrees.
func (in *inspection) locate(top string) (gitDir, commonDir string, err error) {
	gitDir = filepath.Join(top, ".git")
	if info, err := os.Stat(gitDir); err != nil || !info.IsDir() {
		data, err := in.read(gitDir)
		if err != nil {
			return "", "", err
		}
		gitDir = pointee(top, strings.TrimPrefix(string(data), "gitdir: "))
	}
	commonDir = gitDir
	data, err := in.read(filepath.Join(gitDir, "commondir"))
	if err != nil {
		return "", "", err
	}
	if len(data) > 0 {
		commonDir = pointee(gitDir, string(data))
	}
	// Git passes over a .git that is no repository, and uses one further up.
	head, err := in.read(filepath.Join(gitDir, "HEAD"))
	if err != nil || !validHead(string(head)) || !isDir(filepath.Join(commonDir, "objects")) || !isDir(filepath.Join(commonDir, "refs")) {
		return "", "", fmt.Errorf("%s is not a complete repository", gitDir)
	}
	return gitDir, commonDir, nil
}

func validHead(head string) bool {
	return strings.HasPrefix(head, "ref: refs/") || len(head) >= 40 && strings.Trim(head[:40], "0123456789abcdef") == ""
}

func pointee(dir, line string) string {
	return fspath.Resolve(fspath.From(dir, strings.TrimRight(line, "\r\n")))
}

// index also inspects submodules, since git status runs itself in each.
func (in *inspection) index(top, gitDir string, hashBytes int) error {
	data, err := in.read(filepath.Join(gitDir, "index"))
	if err != nil || data == nil {
		return err
	}
	return walkIndex(data, hashBytes, func(path []byte, submodule bool) error {
		in.tracked(path)
		if submodule {
			if dir := fspath.From(top, string(path)); exists(fspath.From(dir, ".git")) {
				return in.repository(fspath.Resolve(dir))
			}
		}
		return nil
	})
}

// read returns nil for a missing file, and never waits on a pipe or a device.
func (in *inspection) read(path string) ([]byte, error) {
	if in.files++; in.files > maxFiles {
		return nil, errors.New("the repository has too many includes or submodules to check")
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > maxFileBytes:
		return nil, fmt.Errorf("%s is not a file of at most %d MiB", path, maxFileBytes>>20)
	}
	return os.ReadFile(path)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
