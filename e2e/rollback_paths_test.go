package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

func TestQuotedPathsMayLookLikeOptions(t *testing.T) {
	r := startReviewing(t)
	r.session.Prompt("Write", scripted.Write("a -- b", "agent\n"), scripted.Write("x --force y", "agent\n"), scripted.Say("Done."))
	r.session.Prompt(`/review reject "a -- b" -- not "this" one`).WantText("Rejected", "a -- b")
	r.Write("x --force y", "mine\n")
	r.session.Prompt(`/rollback 1 "x --force y"`).WantText("Left alone", `/rollback 1 "x --force y" --force`)
	r.WantFile("x --force y", "mine\n")
	r.session.Prompt(`/rollback 1 "x --force y" --force`).WantText("Restored 1 file")
}

func TestReviewFindsAPathByEitherSpelling(t *testing.T) {
	e := acptest.Start(t)
	link := filepath.Join(e.UserHome, "link")
	if err := os.Symlink(e.Dir, link); err != nil {
		t.Fatal(err)
	}
	session := e.NewSessionIn(link)
	session.SetMode("accept_edits")
	session.Prompt("Write", scripted.Write("a", "agent\n"), scripted.Say("Done."))
	for _, path := range []string{"a", ".", filepath.Join(link, "a"), filepath.Join(e.Dir, "a")} {
		session.Prompt("/review " + path).WantText("Pending in 1 file")
	}
	session.Prompt("/review acept").WantText("Nothing is pending in `acept`")
}
