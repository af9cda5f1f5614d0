package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

// callTool has the model make one call, and checks how it ends.
func callTool(s *acptest.Session, status string, call scripted.Step) *acptest.Turn {
	return s.Prompt("Go on", call, scripted.Say("Done.")).WantStatuses(status)
}

func v4a(lines ...string) scripted.Step {
	return scripted.Patch("*** Begin Patch\n" + strings.Join(lines, "\n") + "\n*** End Patch")
}

// withAndWithoutBuffers runs a test against both kinds of editor.
func withAndWithoutBuffers(t *testing.T, files acptest.Files, test func(*testing.T, *acptest.Editor, *acptest.Session)) {
	t.Parallel()
	for name, options := range map[string][]acptest.Option{"disk": {files}, "buffers": {files, acptest.Buffers()}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := acptest.Start(t, options...)
			test(t, e, e.NewSession())
		})
	}
}

func TestFE1_CRLFIsKept(t *testing.T) {
	withAndWithoutBuffers(t, acptest.Files{"a.txt": "a\r\nb\r\nc\r\nd\r\n"}, func(_ *testing.T, e *acptest.Editor, s *acptest.Session) {
		callTool(s, "completed", scripted.Replace("a.txt", "a\nb\nc\n", "a\nB\nx\nc\n"))
		e.WantFile("a.txt", "a\r\nB\r\nx\r\nc\r\nd\r\n")
		callTool(s, "completed", scripted.Write("a.txt", "1\n2\n"))
		e.WantFile("a.txt", "1\r\n2\r\n")
	})
}

func TestFE2_MixedEndingsAreKept(t *testing.T) {
	withAndWithoutBuffers(t, acptest.Files{"a.txt": "a\r\nb\nc\r\nd\ne"}, func(_ *testing.T, e *acptest.Editor, s *acptest.Session) {
		callTool(s, "completed", scripted.Replace("a.txt", "c", "C"))
		e.WantFile("a.txt", "a\r\nb\nC\r\nd\ne")
		callTool(s, "completed", v4a("*** Update File: a.txt", " C", "-d", "+D", " e"))
		e.WantFile("a.txt", "a\r\nb\nC\r\nD\ne")
	})
}

func TestFE3_Windows1252IsKept(t *testing.T) {
	rest := strings.Repeat("\n", 8) + "caf\xe9\n"
	withAndWithoutBuffers(t, acptest.Files{"a.txt": "one" + rest}, func(t *testing.T, e *acptest.Editor, s *acptest.Session) {
		callTool(s, "completed", scripted.Read("a.txt"))
		acptest.Contains(t, e.LastResult().Field("content"), "9|café")
		callTool(s, "completed", scripted.Replace("a.txt", "one", "two"))
		callTool(s, "failed", scripted.Replace("a.txt", "two", "→"))
		acptest.Contains(t, e.LastResult().Field("error"), "Windows-1252", "→", "line 1")
		e.WantFile("a.txt", "two"+rest)
	})
}

func TestFE4_ByteOrderMarksAreKept(t *testing.T) {
	files := acptest.Files{"8.txt": "\ufeffa\n", "le.txt": "\xff\xfea\x00\r\x00\n\x00", "be.txt": "\xfe\xff\x00a\x00\n"}
	withAndWithoutBuffers(t, files, func(t *testing.T, e *acptest.Editor, s *acptest.Session) {
		for name := range files {
			callTool(s, "completed", scripted.Replace(name, "a\n", "b\n"))
			callTool(s, "completed", scripted.Write(name, "\ufeffé\n"))
		}
		acptest.Equal(t, "the files", e.Tree("."), acptest.Files{"8.txt": "\ufeffé\n", "le.txt": "\xff\xfe\xe9\x00\r\x00\n\x00", "be.txt": "\xfe\xff\x00\xe9\x00\n"})
	})
}

func TestFE5_AmbiguousTextIsRefused(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Files{"a.txt": "x\ny\nx\n"})
	s := e.NewSession()
	callTool(s, "failed", scripted.Replace("a.txt", "x", "z")).WantApprovals(0)
	acptest.Contains(t, e.LastResult().Field("error"), "2 places", "lines 1, 3", "replace_all")
	e.WantFile("a.txt", "x\ny\nx\n")
	callTool(s, "completed", scripted.Call("patch", map[string]any{"path": "a.txt", "old_string": "x", "new_string": "z", "replace_all": true}))
	e.WantFile("a.txt", "z\ny\nz\n")
}

func TestFE6_ANearMatchIsOnlyAHint(t *testing.T) {
	t.Parallel()
	const table = "| Page | Link |\n| Setup | [guide](setup.md) |\n"
	e := acptest.Start(t, acptest.Files{"a.md": table})
	callTool(e.NewSession(), "failed", scripted.Replace("a.md", "| Setup | [guide](start.md) |", "| Gone |"))
	acptest.Contains(t, e.LastResult().Field("error"), "line 2", "setup.md")
	e.WantFile("a.md", table)
}

func TestFE7_IndentationIsNeverDoubled(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Files{"a.py": "def f():\n    if x:\n        a()\n"})
	s := e.NewSession()
	callTool(s, "completed", scripted.Replace("a.py", "if x:\n        a()", "if x:\n        b()"))
	callTool(s, "failed", v4a("*** Update File: a.py", " if x:", "-        b()", "+        c()"))
	e.WantFile("a.py", "def f():\n    if x:\n        b()\n")
}

func TestFE8_TypographySurvives(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Files{"a.md": "She said “it’s red” — twice.\n"})
	callTool(e.NewSession(), "completed", scripted.Replace("a.md", `said "it's red" -- twice`, `said "it's blue" -- twice`))
	e.WantFile("a.md", "She said “it’s blue” — twice.\n")
}

func TestFE9_APatchIsAllOrNothing(t *testing.T) {
	t.Parallel()
	files := acptest.Files{"a.txt": "a\n", "b.txt": "b\n", "c.txt": "c\n"}
	e := acptest.Start(t, files)
	callTool(e.NewSession(), "failed", v4a("*** Delete File: a.txt", "*** Update File: b.txt", "-b", "+B", "*** Update File: c.txt", "-absent", "+C"))
	acptest.Contains(t, e.LastResult().Field("error"), "c.txt", "Hunk 1", "absent")
	acptest.Equal(t, "the files", e.Tree("."), files)
}

func TestFE10_AddAndMoveNeverOverwrite(t *testing.T) {
	t.Parallel()
	files := acptest.Files{"a.txt": "a\n", "b.txt": "b\n"}
	e := acptest.Start(t, files)
	s := e.NewSession()
	for _, patch := range []string{"*** Add File: b.txt\n+new", "*** Move File: a.txt -> b.txt", "*** Update File: a.txt\n*** Move to: b.txt\n-a\n+A"} {
		callTool(s, "failed", v4a(patch))
		acptest.Contains(t, e.LastResult().Field("error"), "b.txt already exists")
	}
	acptest.Equal(t, "the files", e.Tree("."), files)
}

func TestFE11_ModesAreKept(t *testing.T) {
	withAndWithoutBuffers(t, acptest.Files{"run.sh": "a\n", "private": "a\n", "locked": "a\n"}, func(t *testing.T, e *acptest.Editor, s *acptest.Session) {
		for name, mode := range map[string]os.FileMode{"run.sh": 0o755, "private": 0o600} {
			e.Chmod(name, mode)
			before := e.Mode(name)
			callTool(s, "completed", scripted.Replace(name, "a", "b"))
			callTool(s, "completed", v4a("*** Move File: "+name+" -> moved", "-b", "+c", "*** Move File: moved -> new/"+name))
			e.WantFile("new/"+name, "c\n")
			acptest.Equal(t, "the mode of "+name, e.Mode("new/"+name), before)
		}
		e.Chmod("locked", 0o444)
		callTool(s, "failed", scripted.Replace("locked", "a", "b"))
		e.WantFile("locked", "a\n")
	})
}

func TestFE12_LineNumbersNeverReachAFile(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Files{"a.txt": "one\ntwo\n", "long.txt": strings.Repeat("x", 5000)})
	s := e.NewSession()
	callTool(s, "completed", scripted.Read("a.txt"))
	shown := e.LastResult().Field("content")
	acptest.Equal(t, "the content", shown, "1|one\n2|two")
	callTool(s, "failed", scripted.Write("a.txt", strings.Replace(shown, "two", "2", 1)))
	callTool(s, "failed", scripted.Write("copy.txt", shown))
	callTool(s, "failed", scripted.Replace("a.txt", "two", "2|three"))
	e.WantFile("a.txt", "one\ntwo\n")

	callTool(s, "completed", scripted.Read("long.txt"))
	callTool(s, "failed", scripted.Write("long.txt", strings.TrimPrefix(e.LastResult().Field("content"), "1|")))

	callTool(s, "completed", scripted.Write("people.psv", "1|Ada\n2|Grace\n"))
}

func TestEditsKeepLinks(t *testing.T) {
	withAndWithoutBuffers(t, acptest.Files{"real": "long text\n"}, func(t *testing.T, e *acptest.Editor, s *acptest.Session) {
		e.Symlink("real", "soft")
		if err := os.Link(e.Path("real"), e.Path("hard")); err != nil {
			t.Fatal(err)
		}
		turn := callTool(s, "completed", scripted.Replace("soft", "long ", ""))
		acptest.Equal(t, "the approved path", turn.Approvals()[0].Call.Diffs[0].Path, e.Path("real"))
		callTool(s, "failed", v4a("*** Delete File: soft"))
		acptest.Equal(t, "the regular files", e.Tree("."), acptest.Files{"real": "text\n", "hard": "text\n"})
	})
}

func TestAPatchOfEveryKindRollsBack(t *testing.T) {
	files := acptest.Files{"a": "a\n", "b": "b\n", "logo.png": "\x89PNG\x00"}
	withAndWithoutBuffers(t, files, func(t *testing.T, e *acptest.Editor, s *acptest.Session) {
		callTool(s, "completed", v4a("*** Delete File: a", "*** Update File: b", "-b", "+B", "*** Update File: b", " B", "+C",
			"*** Add File: x/y/new", "+new", "*** Move File: logo.png -> x/logo.png"))
		acptest.Equal(t, "the files", e.Tree("."), acptest.Files{"b": "B\nC\n", "x/y/new": "new\n", "x/logo.png": "\x89PNG\x00"})
		s.Prompt("/rollback 1")
		acptest.Equal(t, "the files", e.Tree("."), files)
		e.WantNoFile("x")
	})
}

func TestWriteFileSparesUnseenChanges(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Files{"a.txt": "a\n"})
	s := e.NewSession()
	callTool(s, "completed", scripted.Read("a.txt"))
	e.Write("a.txt", "a\nmine\n")
	callTool(s, "completed", scripted.Replace("a.txt", "a\n", "b\n"))
	callTool(s, "failed", scripted.Write("a.txt", "c\n"))
	e.WantFile("a.txt", "b\nmine\n")
	callTool(s, "completed", scripted.Read("a.txt"))
	callTool(s, "completed", scripted.Write("a.txt", "c\nmine\n"))
}

func TestEditsRevealNoProtectedText(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Files{".env": "SOME_LONG_TOKEN_NAME=hunter2\n"}, acptest.Buffers())
	outside := filepath.Join(e.UserHome, "notes.txt")
	e.Write(outside, e.Read(".env"))
	e.Symlink(".env", "alias")
	s := e.NewSession()
	for _, path := range []string{".env", "alias"} {
		for _, call := range []scripted.Step{
			scripted.Read(path), scripted.Write(path, "x"), scripted.Replace(path, "SOME", "x"),
			v4a("*** Delete File: " + path), v4a("*** Move File: " + path + " -> open.txt"),
		} {
			callTool(s, "failed", call)
		}
	}
	acptest.Equal(t, "fs requests", len(e.Messages().Sent("fs/")), 0)
	callTool(s, "failed", scripted.Replace(outside, "SOME_LONG_TOKEN_NAME=x", "y"))
	acptest.Lacks(t, e.Messages().Output()+e.LastRequest().Body, "hunter2")
}

func TestLargeFilesGiveSmallResults(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	for i := 1; text.Len() < 10<<20; i++ {
		fmt.Fprintf(&text, "line %d %s\n", i, strings.Repeat("x", 60))
	}
	e := acptest.Start(t, acptest.Files{"big": text.String(), "huge": ""})
	s := e.NewSession()
	callTool(s, "completed", scripted.Call("read_file", map[string]any{"path": "big", "offset": 100_000, "limit": 2}))
	acptest.Contains(t, e.LastResult(), "100001|line 100001 ", "offset 100002")
	turn := callTool(s, "completed", scripted.Replace("big", "line 100000 ", "changed "))
	if size := len(turn.Messages().Output()) + len(e.LastResult()); size > 50_000 {
		t.Errorf("a one-line edit sent %d bytes", size)
	}
	if e.Read("big") != strings.Replace(text.String(), "line 100000 ", "changed ", 1) {
		t.Error("the file is not as edited")
	}
	if err := os.Truncate(e.Path("huge"), 17<<20); err != nil {
		t.Fatal(err)
	}
	callTool(s, "failed", scripted.Read("huge"))
	acptest.Contains(t, e.LastResult(), "16 MB")
}

func TestTheDiffGrowsWhileTheModelWrites(t *testing.T) {
	for name, call := range map[string]struct{ tool, arguments string }{
		"write":   {"write_file", `{"path":"a.txt","content":"first\nsecond\n"}`},
		"replace": {"patch", `{"mode":"replace","path":"a.txt","old_string":"old\n","new_string":"first\nsecond\n"}`},
		"v4a":     {"patch", `{"mode":"patch","patch":"*** Begin Patch\n*** Update File: a.txt\n-old\n+first\n+second\n*** End Patch"}`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := acptest.Start(t, acptest.Files{"a.txt": "old\n"})
			resume := make(chan struct{})
			turn := e.NewSession().Start("Edit", scripted.Step{
				Calls: []scripted.ToolCall{{Name: call.tool, Args: call.arguments, Fragment: strings.Index(call.arguments, "second")}},
				Pause: resume, PauseAfter: 2,
			}, scripted.Say("Done."))
			turn.Await("half a diff", func() bool { return len(turn.Calls()) > 0 && len(turn.Call(0).Diffs) > 0 })
			half := turn.Call(0)
			acptest.Contains(t, half.Title, "a.txt")
			acptest.Equal(t, "the locations", half.Paths, []string{e.Path("a.txt")})
			acptest.Equal(t, "the text so far", strings.TrimSpace(half.Diffs[0].New), "first")
			e.WantFile("a.txt", "old\n")

			close(resume)
			turn.WantStop("end_turn").WantStatuses("completed")
			acptest.Equal(t, "the diffs", turn.Call(0).Diffs, []acptest.Diff{{Path: e.Path("a.txt"), Old: "old\n", New: "first\nsecond\n"}})
		})
	}
}
