package browser

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/shell"
	"hermes-acp/agentcore/tools/capture"
)

var (
	headed     = config.Declare("browser.headed", false, "Whether the browser shows its window.")
	executable = config.Declare("browser.executable_path", "", "The Chromium, Chrome or Edge to drive. Empty means the one that is installed.")
)

// installed is empty on a machine without a browser.
var installed = sync.OnceValue(func() string {
	names := []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge"}
	for _, name := range append(names, usualPlaces()...) {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
})

func findExecutable(cfg *config.Config) string {
	if path := executable.Get(cfg); path != "" {
		return path
	}
	return installed()
}

// process is a browser of our own.
type process struct {
	*shell.Process
	profile string
	stderr  *capture.Buffer
	end     context.CancelFunc
}

func launch(ctx context.Context, session *shell.Session, cfg *config.Config) (*process, error) {
	profile, err := os.MkdirTemp(profileParent(), "hermes-")
	if err != nil {
		return nil, err
	}
	life, end := context.WithCancel(context.Background())
	defer context.AfterFunc(ctx, end)()
	p := &process{profile: profile, stderr: capture.New(1000), end: end}
	command := commandLine(profile, findExecutable(cfg), flags(cfg, profile))
	p.Process, err = session.Start(life, shell.Program{
		Name: command[0], Args: command[1:], Dir: os.TempDir(), Stderr: p.stderr, Keep: needed,
		// Crash reports, caches and scratch files then go when the profile does.
		Add: map[string]string{"TMPDIR": profile, "XDG_CONFIG_HOME": profile, "XDG_CACHE_HOME": profile, "XDG_DATA_HOME": profile},
	})
	if err != nil {
		end()
		return nil, errors.Join(err, os.Remove(profile))
	}
	return p, nil
}

func flags(cfg *config.Config, profile string) []string {
	list := []string{
		"--user-data-dir=" + profile, "--no-startup-window", "--no-first-run", "--no-default-browser-check",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-extensions",
		"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--password-store=basic", "--use-mock-keychain",
		"--disable-features=AutofillServerCommunication,OptimizationHints,Translate,MediaRouter,HttpsUpgrades",
		// These leave the proxy as the only way out: no lookups, and no UDP.
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-quic",
		"--webrtc-ip-handling-policy=disable_non_proxied_udp", "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
	}
	if !headed.Get(cfg) {
		list = append(list, "--headless", "--disable-gpu", "--mute-audio")
	}
	if os.Geteuid() == 0 { // Chromium does not start as root otherwise.
		list = append(list, "--no-sandbox")
	}
	return list
}

// needed chooses the variables that a browser gets. No key is among them.
func needed(name string) bool {
	return slices.Contains(strings.Fields("PATH HOME USER LANG LC_ALL TZ DISPLAY XAUTHORITY WAYLAND_DISPLAY XDG_RUNTIME_DIR "+
		"SYSTEMROOT SYSTEMDRIVE WINDIR USERPROFILE APPDATA LOCALAPPDATA PROGRAMFILES TEMP TMP"), strings.ToUpper(name))
}

// stop ends the browser and removes its profile.
func (p *process) stop() {
	p.Input.Close()
	p.Output.Close()
	p.end()
	p.Wait()
	_ = os.RemoveAll(p.profile) // pages leave nothing in it
}
