//go:build journey

package journeys

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"hermes-acp/internal/acptest"
)

const (
	wineLoader = "/usr/lib/wine/wine64"
	// needLinks are the tests that Wine 8 cannot run: it makes neither links nor junctions.
	needLinks = "TestForceWritesThroughNoLink|TestNewFileFallsBackWhereSharedMemoryFails|TestWindowsRollbackStopsAtAJunction"
	// oldDelete makes the tests' own clean-up delete as on older Windows, the only way that Wine 8 knows.
	oldDelete = `package testing; import "internal/syscall/windows"; func init() { windows.TestDeleteatFallback = true }`
	// randomLibrary is the one function that Go's runtime needs and Wine 8 has under another name.
	randomLibrary = "LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
)

// TestWine runs the Windows build, and tests built for Windows, under Debian's Wine. Start it with scripts/wine.
func TestWine(t *testing.T) {
	w := newWinePrefix(t)
	w.run(t, "go", "build", "-o", w.path("hermes-acp.exe"), "./cmd/hermes-acp")
	for name, args := range map[string]string{
		"packages": "./checkpoints ./internal/durable ./internal/fspath ./internal/sqlitedb ./internal/logfile " +
			"./agentcore/config ./agentcore/shell ./agentcore/state ./agentcore/tools/search ./agentcore/workspace",
		"binary": "./e2e -run TestWindows|TestUB6|TestCP3|TestLSPEditsNothing",
	} {
		t.Run(name, func(t *testing.T) {
			test := []string{"test", "-count=1", "-vet=off", "-overlay", w.path("overlay.json"), "-exec", wineLoader, "-skip", needLinks}
			t.Log(w.run(t, "go", append(test, strings.Fields(args)...)...))
		})
	}
}

// winePrefix is a scratch folder that holds a Windows installation.
type winePrefix string

func newWinePrefix(t *testing.T) winePrefix {
	w := winePrefix(t.TempDir())
	// A server of our own, so that no test's output is held open by Wine's services.
	t.Cleanup(func() { _ = w.command("wineserver", "--kill").Run(); _ = w.command("wineserver", "--wait").Run() })
	for _, start := range [][]string{{"wineserver", "--persistent"}, {wineLoader, "wineboot", "--init"}} {
		if err := w.command(start[0], start[1:]...).Run(); err != nil {
			t.Fatalf("%s: %v", start, err)
		}
	}
	for name, content := range map[string]string{
		"random.def":   randomLibrary,
		"delete.go":    oldDelete,
		"overlay.json": fmt.Sprintf(`{"Replace": {%q: %q}}`, w.run(t, "go", "env", "GOROOT")+"/src/testing/wine.go", w.path("delete.go")),
		// The fake editor asks the go command for one thing: where the ACP schema is.
		"drive_c/windows/go.bat": "@echo Z:" + w.run(t, "go", "list", "-m", "-f", "{{.Dir}}", "github.com/coder/acp-go-sdk") + "\r\n",
	} {
		if err := os.WriteFile(w.path(name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	w.run(t, acptest.Need(t, "x86_64-w64-mingw32-ld"), "--shared", "--entry=0", w.path("random.def"),
		"-o", w.path("drive_c/windows/system32/bcryptprimitives.dll"))
	return w
}

func (w winePrefix) path(name string) string { return filepath.Join(string(w), name) }

func (w winePrefix) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = ".."
	cmd.Env = append(os.Environ(), "GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0", "LANG=C.UTF-8",
		"WINEPREFIX="+string(w), "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=",
		"HERMES_ACP_TEST_BINARY=Z:"+w.path("hermes-acp.exe"))
	return cmd
}

func (w winePrefix) run(t *testing.T, program string, args ...string) string {
	t.Helper()
	cmd := w.command(program, args...)
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	return strings.TrimSpace(string(output))
}
