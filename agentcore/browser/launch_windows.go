package browser

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"
)

func profileParent() string { return os.TempDir() }

func usualPlaces() (places []string) {
	for _, program := range []string{`Google\Chrome\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`} {
		for _, folder := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
			places = append(places, filepath.Join(os.Getenv(folder), program))
		}
	}
	return places
}

func commandLine(_, program string, flags []string) []string {
	return append([]string{program, "--remote-debugging-port=0"}, flags...)
}

// connect waits for the file in which the browser writes its port and path.
func (p *process) connect(ctx context.Context) (wire, error) {
	for {
		text, _ := os.ReadFile(filepath.Join(p.profile, "DevToolsActivePort")) // missing until then
		if fields := strings.Fields(string(text)); len(fields) == 2 {
			return attach(ctx, "ws://127.0.0.1:"+fields[0]+fields[1])
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(50 * time.Millisecond):
		}
	}
}
