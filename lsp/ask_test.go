package lsp

import (
	"strings"
	"testing"
)

func TestInstructionsAreFoundInCommentsOnly(t *testing.T) {
	for line, want := range map[string]string{
		"\t// hermes: handle the empty case\r\n": "handle the empty case",
		"x = 1  #Hermes:rename":                  "rename",
		"/* hermes: tidy */":                     "tidy",
		"<!-- hermes: add a title -->":           "add a title",
		"-- hermes:":                             "",
		"hermes: a YAML key":                     "",
		`print("hermes: text")`:                  "",
	} {
		if got := instructionIn(line); got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func FuzzLinesAndChats(f *testing.F) {
	f.Add("// hermes: x */" + chatMarker + "draft")
	f.Fuzz(func(t *testing.T, content string) {
		if !strings.Contains(content, instructionIn(content)) {
			t.Error("the instruction is not in the line")
		}
		if _, draft := splitChat(content + chatMarker + "draft"); draft != "draft" {
			t.Errorf("the draft is %q", draft)
		}
	})
}
