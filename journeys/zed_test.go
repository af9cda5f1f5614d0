//go:build journey && linux

package journeys

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

const (
	// The agent runs between two tees, which is how the test sees what Zed is doing.
	zedSettings = `{
  "telemetry": {"diagnostics": false, "metrics": false},
  "auto_update": false,
  "auto_install_extensions": {"html": false},
  "session": {"trust_all_worktrees": true},
  "edit_predictions": {"provider": "none"},
  "enable_language_server": false,
  "cursor_blink": false,
  "project_panel": {"default_width": 120},
  "theme": "One Dark",
  "agent_servers": {"Hermes": {"type": "custom", "command": "sh",
    "args": ["-c", "tee -a \"$1\" | \"$0\" | tee -a \"$1\"", %q, %q]}}
}`
	zedKeymap = `[{"bindings": {
  "f6": ["agent::NewExternalAgentThread", {"agent": {"custom": {"name": "Hermes"}}}],
  "f7": "agent::AllowOnce",
  "f8": "agent::ToggleFocus"
}}]`

	buggy = "def average(values):\n    return sum(values) / len(values)\n\n\nprint(average([]))\n"
	fixed = "def average(values):\n    if not values:\n        return 0\n    return sum(values) / len(values)\n\n\nprint(average([]))\n"
)

func fix() scripted.Step {
	return scripted.Replace("stats.py", "    return sum", "    if not values:\n        return 0\n    return sum")
}

// zed is a running Zed with a Hermes thread open.
type zed struct {
	*screen
	world   *acptest.World
	traffic string // a file with both directions of the connection
}

func startZed(t *testing.T, w *acptest.World, file string) *zed {
	z := &zed{newScreen(t, w), w, filepath.Join(w.UserHome, "traffic")}
	data := filepath.Join(w.UserHome, "zed")
	w.Write(z.traffic, "")
	w.Write(filepath.Join(data, "config", "settings.json"), fmt.Sprintf(zedSettings, acptest.Binary(t), z.traffic))
	w.Write(filepath.Join(data, "config", "keymap.json"), zedKeymap)
	drivers, _ := filepath.Glob("/usr/share/vulkan/icd.d/lvp_icd*.json")
	if len(drivers) == 0 {
		t.Fatal("Zed needs Mesa's software Vulkan driver (mesa-vulkan-drivers)")
	}
	z.env = append(z.env, "ZED_ALLOW_EMULATED_GPU=1", "ZED_ALLOW_ROOT=true", "XDG_RUNTIME_DIR="+w.UserHome,
		"VK_ICD_FILENAMES="+drivers[0], "XKB_CONFIG_ROOT=/usr/share/X11/xkb")
	z.start(tool(t, "zed/lib/zed/zed-editor"), "--user-data-dir", data, w.Dir, w.Path(file))
	t.Cleanup(func() {
		z.settle()
		z.photograph("end")
		if t.Failed() {
			t.Log(w.Read(z.traffic))
		}
	})
	z.focus("zed")
	z.pressUntil("F6", `"initialize"`)
	z.await("available_commands_update", 1)
	return z
}

func (z *zed) count(text string) int { return strings.Count(z.world.Read(z.traffic), text) }

// await waits until text has crossed the connection a number of times, and Zed has drawn it.
func (z *zed) await(text string, times int) {
	z.t.Helper()
	acptest.Await(z.t, text, func() bool { return z.count(text) >= times })
	z.settle()
}

// settle gives Zed time to draw. Nothing but the pictures depends on it being enough.
func (z *zed) settle() { time.Sleep(3 * time.Second) }

// pressUntil repeats a key, which Zed drops until it is ready, until it has its effect.
func (z *zed) pressUntil(key, text string) {
	z.t.Helper()
	before := z.count(text)
	acptest.Await(z.t, key+" to send "+text, func() bool {
		z.run("xdotool", "key", key)
		z.settle()
		return z.count(text) > before
	})
}

func (z *zed) prompt(text string) {
	z.t.Helper()
	z.run("xdotool", "type", text)
	z.pressUntil("Return", "session/prompt")
}

func (z *zed) allow() {
	z.t.Helper()
	z.pressUntil("F7", `"outcome"`)
}

func TestZedShowsADiffAndRollsItBack(t *testing.T) {
	w := acptest.NewWorld(t, acptest.Files{"stats.py": buggy})
	w.Model.Script(
		scripted.Read("stats.py"),
		fix(),
		scripted.Say("`average` now returns 0 for an empty list."))
	z := startZed(t, w, "stats.py")

	z.prompt("Fix the crash on an empty list")
	z.await("session/request_permission", 1)
	z.photograph("approval")
	w.WantFile("stats.py", buggy)
	z.allow()
	z.await("end_turn", 1)
	z.photograph("edit")
	w.WantFile("stats.py", fixed)

	z.prompt("/rollback 1")
	z.await("end_turn", 2)
	z.photograph("rollback")
	w.WantFile("stats.py", buggy)

	z.prompt("/redo ")
	z.await("end_turn", 3)
	w.WantFile("stats.py", fixed)
}

func TestZedKeepsUnsavedTypingThroughAnEditAndItsRollback(t *testing.T) {
	const typed = "# still typing"
	w := acptest.NewWorld(t, acptest.Files{"stats.py": buggy})
	w.Model.Script(fix(), scripted.Run("wc -l stats.py && touch checked"), scripted.Say("Fixed and checked."))
	z := startZed(t, w, "stats.py")
	z.run("xdotool", "key", "--delay", "500", "F8", "ctrl+End", "type", typed)
	z.run("xdotool", "key", "F8")

	z.prompt("Fix the crash on an empty list")
	z.await("session/request_permission", 1)
	z.allow()
	z.await("session/request_permission", 2)
	z.photograph("command")
	z.allow()
	z.await("end_turn", 1)
	z.photograph("typing")
	// Zed saves a buffer that the agent writes to.
	acptest.Contains(t, w.Read("stats.py"), fixed+typed)

	z.prompt("/rollback 1")
	z.await("end_turn", 2)
	acptest.Contains(t, w.Read("stats.py"), buggy+typed)
}
