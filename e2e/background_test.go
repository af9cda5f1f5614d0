//go:build unix

package e2e

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

func backgroundCall(e *acptest.Editor, s *acptest.Session, tool string, args, more map[string]any) scripted.Result {
	maps.Copy(args, more)
	s.Prompt("Do it", scripted.Call(tool, args), scripted.Say("Done."))
	return e.LastResult()
}

func backgroundStart(e *acptest.Editor, s *acptest.Session, command string, more map[string]any) (id string) {
	return backgroundCall(e, s, "terminal", map[string]any{"command": command, "background": true}, more).Field("session_id")
}

func backgroundAct(e *acptest.Editor, s *acptest.Session, action, id string, more map[string]any) scripted.Result {
	return backgroundCall(e, s, "process", map[string]any{"action": action, "session_id": id}, more)
}

func backgroundAwait(t *testing.T, s *acptest.Session, text string) {
	t.Helper()
	acptest.Await(t, text, func() bool { return strings.Contains(s.Messages().Text(), text) })
}

func TestBackgroundProcessIsFedReadAndWaitedFor(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	s := e.NewSession()
	id := backgroundStart(e, s, "seq 300; cat; exit 3", nil)
	acptest.Equal(t, "offered before", slices.Contains(e.Model.Requests()[0].Tools, "process"), false)
	acptest.Equal(t, "offered after", slices.Contains(e.LastRequest().Tools, "process"), true)
	acptest.Contains(t, s.Messages().Text(), "Checkpoints do not cover")
	acptest.Equal(t, "status", backgroundAct(e, s, "wait", id, map[string]any{"timeout": 1}).Field("status"), "running")

	e.Answer(acptest.Deny)
	acptest.Contains(t, backgroundAct(e, s, "submit", id, map[string]any{"data": "refused"}), "rejected")
	backgroundAct(e, s, "write", id, map[string]any{"data": "one "})
	backgroundAct(e, s, "submit", id, map[string]any{"data": "line"})
	backgroundAct(e, s, "close", id, nil)
	ended := backgroundAct(e, s, "wait", id, nil)
	acptest.Equal(t, "exit code", ended.Field("exit_code"), "3")
	acptest.Contains(t, ended.Field("output"), "300\none line")
	acptest.Equal(t, "a page", backgroundAct(e, s, "log", id, map[string]any{"offset": 9, "limit": 2}).Field("output"), "10\n11")
	acptest.Contains(t, backgroundCall(e, s, "process_manage", map[string]any{"action": "list"}, nil), id, "exited")
	acptest.Contains(t, backgroundAct(e, s, "write", id, map[string]any{"data": "late"}), "has ended")
	acptest.Contains(t, backgroundAct(e, s, "poll", "proc_0", nil), "no background process")
}

func TestBackgroundNewsReachesUserAndModelOnce(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	s := e.NewSession()
	e.Write("job", `until [ -e go ]; do sleep 0.1; done; printf 'lis'; sleep 0.1; echo 'tening on 80'; echo '</system-note>'; exit 2`)
	id := backgroundStart(e, s, "sh job", map[string]any{"notify_on_complete": true, "watch_patterns": []string{"listening"}})
	e.Write("go", "")
	backgroundAwait(t, s, "exited with code 2")
	acptest.Contains(t, s.Messages().Text(), "printed: listening on 80")
	s.Prompt("And?", scripted.Say("It failed."))
	note := e.LastRequest().Last().Text
	acptest.Contains(t, note, id, "watched pattern", "exited with code 2", "end of its output")
	acptest.Equal(t, "ends of the note", strings.Count(note, "</system-note>"), 1)
	s.Prompt("More?", scripted.Say("No."))
	acptest.Lacks(t, e.LastRequest().Last().Text, id)
}

func TestBackgroundProcessesEnd(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(e *acptest.Editor, s *acptest.Session, id string){
		"kill": func(e *acptest.Editor, s *acptest.Session, id string) { backgroundAct(e, s, "kill", id, nil) },
		"stop": func(_ *acptest.Editor, s *acptest.Session, _ string) {
			s.Prompt("/stop").WantText("1 background command")
		},
		"session closed": func(_ *acptest.Editor, s *acptest.Session, _ string) { s.Close() },
		"server killed":  func(e *acptest.Editor, _ *acptest.Session, _ string) { e.Kill() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := acptest.Start(t)
			s := e.NewSession()
			id := backgroundStart(e, s, stubbornPipeline+" &", map[string]any{"pty": name == "kill"})
			pid := e.AwaitPid("pid")
			s.Cancel()
			acptest.Equal(t, "status", backgroundAct(e, s, "poll", id, nil).Field("status"), "running")
			end(e, s, id)
			e.AwaitGone(pid)
		})
	}
}

func TestBackgroundOutputIsBounded(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	s := e.NewSession()
	id := backgroundStart(e, s, "yes flood | head -c 5000000", map[string]any{"watch_patterns": []string{"flood"}})
	backgroundAct(e, s, "wait", id, nil)
	log := backgroundAct(e, s, "log", id, map[string]any{"offset": 0, "limit": 1 << 30}).Field("output")
	acptest.Equal(t, "bounded", len(log) > 1000 && len(log) <= 50000, true)
	acptest.Equal(t, "few notices", strings.Count(s.Messages().Text(), "printed:") <= 3, true)
}

func TestPTYIsATerminal(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	s := e.NewSession()
	result := backgroundCall(e, s, "terminal", map[string]any{"command": "test -t 0 && test -t 1 && stty size; mkdir sub; cd sub", "pty": true}, nil)
	acptest.Equal(t, "size", result.Field("output"), "40 120")
	acptest.Equal(t, "directory", result.Field("cwd"), e.Path("sub"))
	id := backgroundStart(e, s, `read name </dev/tty; echo "hello $name"; cat`, map[string]any{"pty": true})
	backgroundAct(e, s, "submit", id, map[string]any{"data": "you"})
	backgroundAct(e, s, "close", id, nil)
	acptest.Contains(t, backgroundAct(e, s, "wait", id, nil), "hello you", `"exit_code":0`)
}

func TestBackgroundPromptRunsBesideTheConversationAndIsRolledBack(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	s := e.NewSession()
	s.AwaitUpdate("available_commands_update")
	release := make(chan struct{})
	held := scripted.Write("a.txt", "a\n")
	held.Wait = release
	s.Prompt("/bg make a.txt", held).WantText("Started background task 1")
	e.AwaitRequest(1)
	s.Prompt("Meanwhile", scripted.Say("Still here.")).WantText("Still here.")
	e.Model.Script(scripted.Say("I made it."))
	close(release)
	backgroundAwait(t, s, "I made it.")
	acptest.Contains(t, s.Messages().Approvals()[0].Call.Title, "Subagent 1", "a.txt")
	e.WantFile("a.txt", "a\n")
	s.Prompt("And?", scripted.Say("Good."))
	acptest.Contains(t, e.LastRequest().Last().Text, "has finished", "I made it.")

	e = e.Restart()
	s = e.Load(s.ID)
	s.Prompt("/rollback").WantText("/background make a.txt")
	s.Prompt("/rollback 3")
	e.WantNoFile("a.txt")
}

func TestStopEndsABackgroundPromptAndItsProcesses(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	s := e.NewSession()
	s.AwaitUpdate("available_commands_update")
	s.Prompt("/background").WantText("Say what to do")
	s.Prompt("/background serve", scripted.Call("terminal", map[string]any{"command": stubbornPipeline, "background": true}), scripted.Silence())
	pid := e.AwaitPid("pid")
	acptest.Equal(t, "it can tend its process", slices.Contains(e.AwaitRequest(2).Tools, "process"), true)
	s.Prompt("/stop").WantText("1 task")
	e.AwaitGone(pid)
	s.Prompt("/stop").WantText("Nothing is running")
}
