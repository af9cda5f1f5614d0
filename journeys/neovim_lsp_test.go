//go:build journey

package journeys

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

// plainNeovim has no plugin, and the configuration of docs/lsp.md.
type plainNeovim struct{ *lspTerminal }

const plainNeovimConfig = `
vim.lsp.config('hermes', { cmd = { %q, 'lsp' }, root_dir = vim.fn.getcwd() })
vim.lsp.enable('hermes')
vim.lsp.codelens.enable()
vim.keymap.set('n', 'grh', function()
  local here = vim.diagnostic.get(0, { lnum = vim.fn.line('.') - 1 })
  vim.lsp.buf.code_action({ context = { diagnostics = vim.lsp.diagnostic.from(here) } })
end)
vim.diagnostic.config({ virtual_text = true })
vim.lsp.config('lua', { cmd = { %q, '--logpath', %[3]q, '--metapath', %[3]q }, filetypes = { 'lua' }, root_dir = vim.fn.getcwd() })
`

func startPlainNeovim(t *testing.T, more string) plainNeovim {
	w := acptest.NewWorld(t, acptest.Files{"a.lua": brokenLua})
	config := filepath.Join(w.UserHome, "init.lua")
	w.Write(config, fmt.Sprintf(plainNeovimConfig, acptest.Binary(t), tool(t, "lua-language-server/bin/lua-language-server"), w.UserHome)+more)
	n := plainNeovim{startLSPTerminal(t, w, tool(t, "nvim/bin/nvim"), "--clean", "-n", "-u", config, "a.lua")}
	n.see("greet('two')")
	n.command("lua vim.wait(20000, function() return #vim.lsp.get_clients({name = 'hermes'}) > 0 end) print('attached', 1)")
	n.see("attached 1")
	return n
}

// pick answers Neovim's numbered list.
func (n plainNeovim) pick(title string) {
	n.t.Helper()
	entry := regexp.MustCompile(`(?m)^(\d+)[:.] .*` + regexp.QuoteMeta(title))
	var matches [][]string
	acptest.Await(n.t, "the choice "+title, func() bool {
		matches = entry.FindAllStringSubmatch(n.screen(), -1)
		return matches != nil
	})
	n.see("Type number")
	n.typeText(matches[len(matches)-1][1])
	n.press("Enter")
}

func (n plainNeovim) act(keys, title string) {
	n.t.Helper()
	n.typeText(keys)
	n.pick(title)
}

func TestPlainNeovimFixesApprovesRejectsAndRollsBack(t *testing.T) {
	n := startPlainNeovim(t, "vim.lsp.enable('lua')")
	n.Model.Script(scripted.Replace("a.lua", "oops .. ", ""), editTwice(), scripted.Run("cat a.lua"), scripted.Say("Fixed the fault."))
	n.typeText("Go-- mine")
	n.press("Escape")
	n.see("Undefined global")
	n.act("2Ggrh", "Fix with Hermes: Undefined global")
	n.see("+  return '👋 ' .. name")
	n.pick("Apply the rest")

	n.see("Save a.lua", "'uno'", "'dos'", "Accept")
	n.WantFile("a.lua", brokenLua)
	n.command("w")
	n.see("Hermes: Fixed the fault.")
	acptest.Contains(t, n.LastResult().Field("output"), "'uno'", "-- mine")

	n.act("5Ggra", "Reject this change")
	n.see("Rejected 1 change", "'one'", "'dos'")
	n.act("gra", "Undo the last turn")
	n.see("Restored 1 file", "oops")
	n.command("w")
	n.awaitDisk("a.lua", brokenLua+"-- mine\n")
}

func TestPlainNeovimRejectsAHunkMadeOverACP(t *testing.T) {
	n := startPlainNeovim(t, "")
	editOverACP(n.World)
	n.see("'uno'", "'dos'", "Changed by Hermes")
	acptest.Await(t, "a lens on each hunk", func() bool { return strings.Count(n.screen(), "Accept | Reject") == 2 })
	n.act("5Ggra", "Reject this change")
	n.see("Rejected 1 change")
	n.command("w!")
	n.awaitDisk("a.lua", replaced(brokenLua, "two", "dos"))
}

func TestPlainNeovimStreamsAChatWhileTheUserTypes(t *testing.T) {
	n := startPlainNeovim(t, "")
	goOn := make(chan struct{})
	n.Model.Script(scripted.Step{Text: []string{"First 🙂", " second", "\nthird."}, Pause: goOn, PauseAfter: 1})
	n.act("gra", "Open the chat")
	n.see("Type below")
	n.typeText("iHello")
	n.press("Escape")
	n.act("gra", "Hermes: Send")
	n.see("First 🙂")
	n.typeText("iMy next ")
	close(goOn)
	n.typeText("question")
	n.see("First 🙂 second", "third.", "My next question")
}

func TestPlainNeovimEditsFilesOfEveryShape(t *testing.T) {
	n := startPlainNeovim(t, "")
	for i, file := range []struct{ before, written, saved string }{
		{"🙂 a\r\nb\r\n", "🙂 A\nb\nc\n", "🙂 A\r\nb\r\nc\r\n"},
		{"a\nno last break", "a\nno last break\nc\n", "a\nno last break\nc\n"},
		{"a\n", "a\nb", "a\nb\n"},
		{"", "a\nb\n", "a\nb\n"},
		{"a\nb\nc\n", "a\n", "a\n"},
		{"\ufeffé\n", "first\né\n", "\ufefffirst\né\n"},
	} {
		name := fmt.Sprint("file", i, ".txt")
		n.Write(name, file.before)
		n.Write("do.lua", "-- hermes: edit\n")
		n.command("edit " + name)
		n.see(name)
		n.command("edit do.lua")
		n.Model.Script(scripted.Read(name), scripted.Write(name, file.written), scripted.Say("Edited ", name))
		n.act("gra", "Do this")
		n.see("Reject")
		n.pick("Allow")
		n.see("Edited " + name)
		n.WantFile(name, file.before)
		n.command("wall")
		n.awaitDisk(name, file.saved)
	}
}
