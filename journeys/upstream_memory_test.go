//go:build journey

package journeys

import (
	"fmt"
	"strings"
	"testing"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

// upstreamKeeper opens upstream's own memory and skill tools on the test's home.
const upstreamKeeper = `
import json, pathlib, time
from tools import skill_usage, write_approval
from tools.memory_tool import apply_memory_pending, load_on_disk_store, memory_tool
from tools.skill_manager_tool import apply_skill_pending, skill_manage
from tools.skills_tool import skill_view, skills_list
store = load_on_disk_store()
def ok(result):
    assert (json.loads(result) if isinstance(result, str) else result)["success"], result
def remember(**args):
    ok(memory_tool(store=store, **args))
`

func runUpstreamKeeper(t *testing.T, w *acptest.World, script string) string {
	t.Helper()
	out := w.Exec("", tool(t, "upstream/bin/python"), "-c", upstreamKeeper+script)
	if out.Code != 0 {
		t.Fatalf("upstream failed:\n%s", out.Stderr)
	}
	return out.Stdout
}

func keepInMemory(content string) scripted.Step {
	return scripted.Call("memory", map[string]any{"target": "memory", "action": "add", "content": content})
}

func keepSkill(name string) scripted.Step {
	return scripted.Call("skill_manage", map[string]any{
		"action": "create", "name": name, "content": "---\nname: " + name + "\ndescription: Made in the editor.\n---\nOur steps.\n",
	})
}

func TestUpstreamSharesMemoryAndSkills(t *testing.T) {
	e := acptest.Start(t)
	runUpstreamKeeper(t, e.World, `
remember(action="add", content="Their note\non two lines")
remember(action="add", target="user", content="Speaks 日本語")
ok(skill_manage("create", "theirs", category="ops", content="---\nname: theirs\ndescription: Made in the terminal.\n---\nTheir steps.\n"))
skill_usage.bump_use("theirs")`)

	s := e.NewSession()
	s.Prompt("/theirs", keepInMemory("Our note"), keepInMemory("Our draft"), keepSkill("ours"), scripted.Say("Saved."))
	acptest.Contains(t, e.LastRequest().System, "Their note\non two lines", "Speaks 日本語", "theirs: Made in the terminal.")
	acptest.Contains(t, e.LastRequest().Texts("user")[0], "Their steps.")

	// Upstream refuses to replace in a file that is not in its exact form.
	acptest.Contains(t, runUpstreamKeeper(t, e.World, `
remember(action="replace", old_text="draft", content="Their revision")
print(store.format_for_system_prompt("memory"), skills_list(), skill_view("ours"))
record = skill_usage.get_record("theirs")
print("uses:", record["use_count"], "dated:", skill_usage.latest_activity_at(record) == record["last_used_at"])`),
		"Our note", "Made in the editor.", "Our steps.", "uses: 2 dated: True")
	e.WantFile(e.Home+"/memories/MEMORY.md", "Their note\non two lines\n§\nOur note\n§\nTheir revision")
}

func TestUpstreamSettlesOurPendingWritesAndWeSettleItsOwn(t *testing.T) {
	e := acptest.Start(t, acptest.Config("memory:\n  write_approval: true\nskills:\n  write_approval: true\n"))
	s := e.NewSession()
	batch := scripted.Call("memory", map[string]any{"target": "memory", "operations": []any{map[string]string{"action": "add", "content": "Our batch"}}})
	s.Prompt("Save", keepInMemory("Our note"), batch, keepSkill("ours"), scripted.Say("Staged."))
	runUpstreamKeeper(t, e.World, `
for kind, apply in ("memory", lambda payload: apply_memory_pending(payload, store)), ("skills", apply_skill_pending):
    for record in write_approval.list_pending(kind):
        ok(apply(record["payload"]))
        assert write_approval.discard_pending(kind, record["id"])
remember(action="add", content="Their note")
remember(operations=[{"action": "replace", "old_text": "batch", "content": "Their batch"}])
ok(skill_manage("patch", "ours", old_string="Our steps", new_string="Their steps"))`)
	e.WantFile(e.Home+"/memories/MEMORY.md", "Our note\n§\nOur batch")

	s.Prompt("/memory approve all")
	s.Prompt("/skills approve all")
	e.WantFile(e.Home+"/memories/MEMORY.md", "Our note\n§\nTheir batch\n§\nTheir note")
	acptest.Contains(t, e.Read(e.Home+"/skills/ours/SKILL.md"), "Their steps")
}

func TestUpstreamWritesMemoryWhileWeDoAndNothingIsLost(t *testing.T) {
	const ours = 60
	e := acptest.Start(t, acptest.Config("memory:\n  memory_char_limit: 200000\n"))
	upstreamRuns := make(chan struct{})
	var steps []scripted.Step
	for i := range ours {
		steps = append(steps, keepInMemory(fmt.Sprint("ours ", i)))
	}
	steps[0].Wait = upstreamRuns
	turn := e.NewSession().Start("Save", append(steps, scripted.Say("Saved."))...)
	go func() {
		defer close(upstreamRuns)
		e.AwaitFile(e.Home + "/memories/MEMORY.md")
	}()
	var theirs int
	_, err := fmt.Sscan(runUpstreamKeeper(t, e.World, fmt.Sprintf(`
count = 0
while count < 5000 and "ours %d" not in store.memory_entries:
    remember(action="add", content=f"theirs {count}")
    count += 1
    time.sleep(0.002)
print(count)`, ours-1)), &theirs)
	acptest.Equal(t, "reading upstream's count", err, nil)
	turn.Wait()

	text := e.Read(e.Home + "/memories/MEMORY.md")
	acptest.Equal(t, "our entries", strings.Count(text, "ours "), ours)
	acptest.Equal(t, "their entries", strings.Count(text, "theirs "), theirs)
	acptest.Contains(t, text[strings.Index(text, "ours "):strings.LastIndex(text, "ours ")], "theirs ")
}
