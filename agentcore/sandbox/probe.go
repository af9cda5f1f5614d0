package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

const probeLimit = 20 * time.Second

// program does not search PATH, which may lead into a workspace.
var program = sync.OnceValues(func() (string, error) {
	if _, known := architectures[runtime.GOARCH]; !known || runtime.GOOS != "linux" {
		return "", errors.New("it needs Linux on amd64 or arm64")
	}
	paths := []string{"/usr/bin/bwrap", "/usr/local/bin/bwrap", "/run/current-system/sw/bin/bwrap"}
	if chosen := os.Getenv("HERMES_ACP_BWRAP"); chosen != "" {
		paths = []string{chosen}
	}
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil && filepath.IsAbs(path) {
			return path, nil
		}
	}
	return "", errors.New("bubblewrap was not found; install it, or set HERMES_ACP_BWRAP to the full path of bwrap")
})

var (
	// verdict is nil until this process has probed.
	verdict  atomic.Pointer[error]
	expected atomic.Bool
	probed   = sync.OnceValue(func() error {
		err := probe()
		if err != nil {
			err = fmt.Errorf("the sandbox does not work here: %w", err)
		}
		verdict.Store(&err)
		return err
	})
)

// Check returns why the sandbox cannot be enforced, if so. The first call tries it for real.
func Check() error { return probed() }

// Expect says that a check succeeded in an earlier run.
func Expect() { expected.Store(true) }

// Usable is the result of the latest check, without waiting for one.
func Usable() bool {
	if err := verdict.Load(); err != nil {
		return *err == nil
	}
	return expected.Load()
}

// probe confines a script as it would a command, in a workspace of its own.
func probe() error {
	if _, err := program(); err != nil {
		return err
	}
	if err := keepInherited(); err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "hermes-acp-probe-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	root, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return err
	}
	box := New(func() Layout { return Layout{Roots: []string{root}, Caches: filepath.Join(root, "caches")} })
	defer box.Close()
	ctx, cancel := context.WithTimeout(context.Background(), probeLimit)
	defer cancel()
	launch, err := box.Confine(ctx, root, nil, nil)
	if err != nil {
		return err
	}
	defer launch.Close()
	const script = `true >allowed && ! true >.git/refused && echo confined`
	cmd := exec.CommandContext(ctx, launch.Argv[0], append(launch.Argv[1:], "/bin/sh", "-c", script)...)
	cmd.ExtraFiles, cmd.Env, cmd.WaitDelay = launch.Files, []string{}, time.Second
	output, err := cmd.CombinedOutput()
	if err != nil || !bytes.HasSuffix(output, []byte("confined\n")) {
		return fmt.Errorf("%s did not confine a trial command: %.300q", launch.Argv[0], bytes.TrimSpace(output))
	}
	return nil
}
