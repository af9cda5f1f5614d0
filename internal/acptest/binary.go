package acptest

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
)

var buildDir string

// Main runs a package's tests and removes the binary built for them. Call it from TestMain.
func Main(m *testing.M) int {
	var err error
	if buildDir, err = os.MkdirTemp("", "hermes-acp-build"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer func() { _ = os.RemoveAll(buildDir) }()
	return m.Run()
}

// Binary returns the path of the program under test, building it on first use.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := build()
	must(t, err)
	return path
}

var build = sync.OnceValues(func() (string, error) {
	if ready := os.Getenv("HERMES_ACP_TEST_BINARY"); ready != "" {
		return filepath.Abs(ready)
	}
	if buildDir == "" {
		return "", fmt.Errorf("TestMain must call acptest.Main")
	}
	root, err := moduleDir("hermes-acp")
	if err != nil {
		return "", err
	}
	path := filepath.Join(buildDir, "hermes-acp")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	race := "-race=" + strconv.FormatBool(raceEnabled)
	if _, err := goCommand("build", race, "-buildvcs=false", "-ldflags=-w", "-o", path, "hermes-acp/cmd/hermes-acp"); err != nil {
		return "", err
	}
	return path, dependOnSources(root)
})

// dependOnSources lists the module's folders. The go command keys its cache of test
// results on what a test has opened, and knows nothing of the binary's sources otherwise.
func dependOnSources(root string) error {
	return filepath.WalkDir(root, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		return err
	})
}

func moduleDir(module string) (string, error) {
	return goCommand("list", "-m", "-f", "{{.Dir}}", module)
}

func goCommand(args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.Command("go", args...)
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	return strings.TrimSpace(string(output)), nil
}
