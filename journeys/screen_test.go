//go:build journey && linux

package journeys

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"hermes-acp/internal/acptest"
)

// screen is a virtual X display with a keyboard, a mouse and a camera.
type screen struct {
	t   *testing.T
	env []string
	// pictures is made first, so that it outlives a picture taken while cleaning up.
	pictures string
}

func newScreen(t *testing.T, w *acptest.World) *screen {
	// An editor's calls home are no fault of the agent's, so they get a dead end of their own.
	deadEnd := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(deadEnd.Close)
	s := &screen{t, append(w.Environ(), "HTTP_PROXY="+deadEnd.URL, "HTTPS_PROXY="+deadEnd.URL), t.ArtifactDir()}
	number := filepath.Join(w.UserHome, "display")
	// With the Composite extension, windows drawn by Mesa's software Vulkan stay black.
	// Without -noreset, each xdotool that leaves an empty screen drops a program that is connecting.
	s.start("sh", "-c", `exec Xvfb -displayfd 3 -screen 0 1300x800x24 -nolisten tcp -noreset -extension Composite 3>"$0"`, number)
	acptest.Await(t, "Xvfb to start", func() bool { return w.Exists(number) && strings.HasSuffix(w.Read(number), "\n") })
	s.env = append(s.env, "DISPLAY=:"+strings.TrimSpace(w.Read(number)))
	return s
}

// start runs a program on the screen, and ends its process group with the test.
func (s *screen) start(program string, args ...string) {
	s.t.Helper()
	cmd := s.command(program, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &output, &output, time.Second
	if err := cmd.Start(); err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM)
		_ = cmd.Wait()
		if s.t.Failed() {
			s.t.Logf("%s printed:\n%s", program, &output)
		}
	})
}

func (s *screen) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env = s.env
	return cmd
}

func (s *screen) run(program string, args ...string) {
	s.t.Helper()
	if output, err := s.command(program, args...).CombinedOutput(); err != nil {
		s.t.Fatalf("%s %q: %v\n%s", program, args, err, output)
	}
}

// focus waits for a window of the given class and gives it the keyboard.
func (s *screen) focus(class string) {
	s.t.Helper()
	acptest.Await(s.t, "a window of "+class, func() bool {
		return s.command("xdotool", "search", "--onlyvisible", "--class", class, "windowfocus").Run() == nil
	})
}

// photograph saves the screen in the test's artifacts, which `go test -artifacts` keeps.
func (s *screen) photograph(name string) {
	s.t.Helper()
	s.run("import", "-window", "root", filepath.Join(s.pictures, name+".png"))
}
