//go:build journey

package journeys

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

// brokenLua has one fault that lua-language-server reports, on line 2.
const brokenLua = "local function greet(name)\n  return '👋 ' .. oops .. name\nend\n\nprint(greet('one'))\n\nprint(greet('two'))\n"

// editTwice changes two lines of brokenLua that are apart, as two hunks.
func editTwice() scripted.Step {
	return scripted.Together(scripted.Replace("a.lua", "'one'", "'uno'"), scripted.Replace("a.lua", "'two'", "'dos'"))
}

// lspTerminal is an editor running in tmux.
type lspTerminal struct {
	t *testing.T
	*acptest.World
}

func startLSPTerminal(t *testing.T, w *acptest.World, command ...string) *lspTerminal {
	term := &lspTerminal{t, w}
	term.tmux(append([]string{"new-session", "-d", "-x", "110", "-y", "34", "-c", w.Dir}, command...)...)
	t.Cleanup(func() {
		if t.Failed() {
			t.Log("\n" + term.screen())
		}
		term.tmux("kill-server")
		// The servers save as they go, and the world is about to be removed.
		acptest.Await(t, "the editor's servers to end", func() bool { return w.Exec("", "pgrep", "-f", w.UserHome).Code != 0 })
	})
	return term
}

func (term *lspTerminal) tmux(args ...string) string {
	term.t.Helper()
	output := term.Exec("", "tmux", append([]string{"-u", "-f", "/dev/null", "-S", filepath.Join(term.StartDir, "tmux")}, args...)...)
	if output.Code != 0 {
		term.t.Fatalf("tmux %q: %s", args, output.Stderr)
	}
	return output.Stdout
}

func (term *lspTerminal) screen() string { return term.tmux("capture-pane", "-p") }

// press sends keys by tmux's names for them.
func (term *lspTerminal) press(keys ...string) {
	for _, key := range keys {
		term.tmux("send-keys", key)
		if key == "Escape" {
			time.Sleep(100 * time.Millisecond) // Or the next key is read as one with Alt.
		}
	}
}

func (term *lspTerminal) typeText(text string) { term.tmux("send-keys", "-l", "--", text) }

func (term *lspTerminal) command(line string) {
	term.typeText(":" + line)
	term.press("Enter")
}

// see waits until the screen has every text. With -v, the screen is logged.
func (term *lspTerminal) see(texts ...string) {
	term.t.Helper()
	for _, text := range texts {
		acptest.Await(term.t, "the screen to show "+text, func() bool { return strings.Contains(term.screen(), text) })
	}
	if testing.Verbose() {
		term.t.Log("\n" + regexp.MustCompile(`(?m)(^[ ~]*\n)+`).ReplaceAllString(term.screen(), ""))
	}
}

// seeSoon is for a menu that must be opened again if it came up too early.
func (term *lspTerminal) seeSoon(text string) bool {
	for range 20 {
		if strings.Contains(term.screen(), text) {
			return true
		}
		time.Sleep(50 * time.Millisecond)
	}
	return false
}

func (term *lspTerminal) awaitDisk(name, want string) {
	term.t.Helper()
	acptest.Await(term.t, name+" to hold "+want, func() bool { return term.Exists(name) && term.Read(name) == want })
}

// editOverACP makes two pending hunks in a.lua from another process.
func editOverACP(w *acptest.World) {
	session := w.Start().NewSession()
	session.SetMode("accept_edits")
	session.Prompt("Say it in Spanish", editTwice(), scripted.Say("Hecho."))
}

func replaced(text string, pairs ...string) string {
	return strings.NewReplacer(pairs...).Replace(text)
}
