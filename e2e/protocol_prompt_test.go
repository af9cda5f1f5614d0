package e2e

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"testing"

	"github.com/coder/acp-go-sdk"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/fspath"
	"hermes-acp/internal/scripted"
)

func embeddedText(uri, text string) acp.ContentBlock {
	return acp.ResourceBlock(acp.EmbeddedResourceResource{TextResourceContents: &acp.TextResourceContents{Uri: uri, Text: text}})
}

func TestAnImageReachesTheModel(t *testing.T) {
	t.Parallel()
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2, 2))); err != nil {
		t.Fatal(err)
	}
	data := base64.StdEncoding.EncodeToString(picture.Bytes())
	e := acptest.Start(t)
	e.Model.Script(scripted.Say("A black square."))
	e.NewSession().StartBlocks(acp.TextBlock("What is this?"), acp.ImageBlock(data, "image/png")).WantStop("end_turn")
	want := scripted.Message{Role: "user", Text: "What is this?", Images: []string{"data:image/png;base64," + data}}
	acptest.Equal(t, "the message", e.LastRequest().Last(), want)
}

func TestAnEmbeddedResourceReachesTheModelAsTheEditorHasIt(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Files{"my dir/a.go": "package saved\n"})
	e.Model.Script(scripted.Say("Seen."))
	selection := embeddedText(fspath.ToURI(e.Path("my dir/a.go"))+"#L1:1", "package unsaved\n")
	e.NewSession().StartBlocks(acp.TextBlock("Explain"), selection).WantStop("end_turn")
	acptest.Contains(t, e.LastRequest().Last().Text, "Explain", "my dir", "a.go#L1:1", "package unsaved")
	acptest.Lacks(t, e.LastRequest().Body, "package saved")
}

func TestAResourceLinkReachesTheModelAsAName(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Files{"my notes.md": "The contents.\n"})
	e.Model.Script(scripted.Say("Seen."))
	e.NewSession().StartBlocks(
		acp.TextBlock("Compare"), acp.ResourceLinkBlock("my notes.md", fspath.ToURI(e.Path("my notes.md"))),
		acp.TextBlock(" with "), acp.ResourceLinkBlock("the spec", "https://example.com/spec"),
	).WantStop("end_turn")
	acptest.Equal(t, "the message", e.LastRequest().Last().Text, "Compare @my notes.md with @https://example.com/spec")
}

func TestContentThatWasNotOfferedIsRefusedAndTheSessionGoesOn(t *testing.T) {
	t.Parallel()
	s := acptest.Start(t).NewSession()
	s.StartBlocks(acp.TextBlock("Listen"), acp.AudioBlock("AAAA", "audio/wav")).WantError("audio")
	s.Prompt("Then read", scripted.Say("Yes."))
}

func TestTheFirstPromptBecomesTheTitle(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	s := e.NewSession()
	s.Prompt("Fix the login page\nIt has been broken since Monday.", scripted.Say("Fixed."))
	acptest.Contains(t, s.AwaitUpdate("session_info_update").Line, `"title":"Fix the login page"`)
	s.Prompt("Now the footer", scripted.Say("Fixed too."))
	acptest.Equal(t, "the listed title", e.Sessions()[0].Title, new("Fix the login page"))
}
