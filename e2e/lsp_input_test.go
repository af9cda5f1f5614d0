package e2e

import (
	"errors"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/lsptest"
	"hermes-acp/internal/scripted"
)

func TestLSPOutlivesBadInput(t *testing.T) {
	e := startLSP(t, lsptest.Options{})
	e.Notify("$/unknown", lsptest.Object{})
	e.Notify("textDocument/didOpen", []int{1})
	for _, uri := range []string{"untitled:1", "file://", "file:///a%zz", "file://elsewhere/a", "file:a", "", e.URI("."), e.URI("a\x00b")} {
		document := lsptest.Object{"uri": uri, "languageId": "", "version": 1, "text": "x"}
		for _, method := range []string{"didOpen", "didChange", "didSave", "didClose"} {
			e.Notify("textDocument/"+method, lsptest.Object{"textDocument": document})
		}
	}
	acptest.Equal(t, "unknown request", errors.Is(e.Call("unknown", nil, nil), jsonrpc2.ErrMethodNotFound), true)
	acptest.Equal(t, "bad parameters", errors.Is(e.Call("textDocument/hover", "text", nil), jsonrpc2.ErrInvalidParams), true)
	far := lsptest.Position{Line: 1 << 30, Character: 1 << 30}
	for _, r := range []lsptest.Range{{Start: far, End: far}, {Start: far}} {
		e.Actions("a.txt", r, lsptest.Diagnostic{Range: r, Message: "far"})
		e.Execute(lsptest.Command{Command: "hermes.explain", Arguments: []lsptest.Object{{"uri": e.URI("a.txt"), "range": r}}})
		e.AwaitMessage("Choose it again")
	}
	stale := e.Action("a.txt", "two", "Explain")
	e.Type("a.txt", "", "mine\n")
	e.Execute(stale)
	e.AwaitMessage("Choose it again")
	e.Choose("Allow")
	lspDo(e, scripted.Replace("a.txt", "two", "TWO"))
	e.AwaitMessage("All done.")
	e.AwaitBuffer("a.txt", "mine\n"+lspWith("two", "TWO"))
}

func TestLSPEditsNothingItHasLostTrackOf(t *testing.T) {
	at := func(line int) lsptest.Object {
		position := lsptest.Object{"line": line, "character": 0}
		return lsptest.Object{"range": lsptest.Object{"start": position, "end": position}, "text": "x\n"}
	}
	for name, bad := range map[string]struct {
		version int
		change  lsptest.Object
	}{
		"stale version": {0, at(0)},
		"out of range":  {1, at(99)},
		"negative":      {1, at(-1)},
		"lone CR":       {1, lsptest.Object{"text": "a\rb\n"}},
		"50 MB":         {1, lsptest.Object{"text": strings.Repeat("123456789\n", 5<<20)}},
	} {
		t.Run(name, func(t *testing.T) {
			e := startLSP(t, lsptest.Options{}, acptest.Files{"b.txt": "b\n"})
			e.Open("b.txt")
			e.Notify("textDocument/didChange", lsptest.Object{
				"textDocument": lsptest.Object{"uri": e.URI("b.txt"), "version": bad.version}, "contentChanges": []lsptest.Object{bad.change},
			})
			e.Choose("Allow")
			lspDo(e, scripted.Replace("b.txt", "b", "B"))
			e.AwaitMessage("All done.")
			acptest.Contains(t, e.LastResult().Field("error"), "until it is saved")
			e.AwaitBuffer("b.txt", "b\n")
			e.WantFile("b.txt", "b\n")

			e.Append("b.txt", "more\n")
			e.Append("b.txt", "and more\n")
			e.Save("b.txt")
			lspDo(e, scripted.Replace("b.txt", "and", "AND"))
			e.AwaitMessage("All done.")
			e.AwaitBuffer("b.txt", "b\nmore\nAND more\n")
		})
	}
}

func TestLSPOpensA50MBDocument(t *testing.T) {
	e := startLSP(t, lsptest.Options{}, acptest.Files{"big.txt": strings.Repeat("123456789\n", 5<<20)})
	e.Open("big.txt")
	e.Action("big.txt", "1", "Open the chat")
	acptest.Equal(t, "lenses", len(e.Lenses("big.txt")), 0)
}
