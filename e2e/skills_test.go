package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/fspath"
	"hermes-acp/internal/scripted"
)

func skillText(name, moreFrontMatter string) string {
	return "---\nname: " + name + "\ndescription: How to " + name + ".\n" + moreFrontMatter + "---\nStep one of " + name + ".\n"
}

func skillCreate(name string) scripted.Step {
	return scripted.Call("skill_manage", map[string]any{"action": "create", "name": name, "content": skillText(name, "")})
}

func skillManage(action, name string, pairs ...string) scripted.Step {
	args := map[string]any{"action": action, "name": name}
	for pair := range slices.Chunk(pairs, 2) {
		args[pair[0]] = pair[1]
	}
	return scripted.Call("skill_manage", args)
}

func viewDeploySkill(file string) scripted.Step {
	return scripted.Call("skill_view", map[string]any{"name": "deploy", "file_path": file})
}

func TestSkillIsSavedThenRunsAsASlashCommand(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	s := e.NewSession()
	turn := s.Prompt("Save it", skillCreate("ship_it"), scripted.Say("Saved.")).WantApprovals(0).WantStatuses("completed")
	acptest.Equal(t, "the diff", turn.Call(0).Diffs[0].New, skillText("ship_it", ""))
	acptest.Lacks(t, e.Model.Requests()[0].Body, "skill_view", "skills_list")
	acptest.Contains(t, e.LastRequest().Body, "skill_view", "skills_list")
	acptest.Contains(t, s.Messages().Updates("available_commands_update")[1].Line, "ship-it")

	s.Prompt("/ship-it to staging", scripted.Say("Shipped.")).WantText("Shipped.")
	acptest.Contains(t, e.LastRequest().Last().Text, "Step one of ship_it.", "to staging")
	acptest.Contains(t, e.Read(e.Home+"/skills/.usage.json"), `"use_count": 1`, `"created_by": null`)
	replayed := e.Restart().Load(s.ID).Replay.UserText()
	acptest.Contains(t, replayed, "/ship-it to staging")
	acptest.Lacks(t, replayed, "Step one")
}

func TestSkillIndexHasWhatIsUsableAndNamesWhatIsBroken(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Config("skills:\n  external_dirs: ~/team skills\n  disabled: [off-everywhere]\n  platform_disabled:\n    acp: [off-here]\n"))
	for name, more := range map[string]string{
		"ops/deploy": "", "memory": "", "off-everywhere": "", "off-here": "", ".archive/retired": "", "ops/deploy/references/sample": "",
		"other-system": "platforms: [plan9]\n", "needs-tool": "metadata: {hermes: {requires_tools: [teleport]}}\n",
		"stand-in": "metadata: {hermes: {fallback_for_tools: [terminal]}}\n",
	} {
		e.Write(e.Home+"/skills/"+name+"/SKILL.md", skillText(filepath.Base(name), more))
	}
	e.Write(e.UserHome+"/team skills/shared/SKILL.md", "\ufeff"+strings.ReplaceAll(skillText("shared", ""), "\n", "\r\n"))
	e.Write(e.Home+"/skills/loose/SKILL.md", "---\nname: loose\ndescription: Use when: always\n---\nBody")
	e.Write(e.Home+"/skills/broken/SKILL.md", "---\nname: broken\n")
	e.Symlink(e.Home+"/skills", e.Home+"/skills/ops/loop")
	s := e.NewSession()
	s.Prompt("Hi", skillManage("patch", "shared", "old_string", "one", "new_string", "1"), skillCreate("broken"), scripted.Say("Hello.")).
		WantText("SKILL.md: line 1").WantStatuses("failed", "failed")
	e.WantFile(e.Home+"/skills/broken/SKILL.md", "---\nname: broken\n")
	acptest.Contains(t, e.LastRequest().System, "ops:\n- deploy: How to deploy.", "- shared: How to shared.", "- loose: Use when: always")
	acptest.Lacks(t, e.LastRequest().System, "off-", "retired", "sample", "other-system", "needs-tool", "stand-in")
	s.Prompt("/skills").WantText("`/deploy`", "line 3", "line 1")
	s.Prompt("/memory").WantText("User profile")
}

func TestSkillViewFillsTemplatesRunsNothingAndStaysInside(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Config("skills:\n  inline_shell: true\n"))
	dir := filepath.Join(e.Home, "skills", "deploy")
	e.Write(dir+"/SKILL.md", skillText("deploy", "required_environment_variables:\n- name: SHIP_TOKEN\n")+"In ${HERMES_SKILL_DIR} as ${HERMES_SESSION_ID}: !`touch ran`")
	e.Write(dir+"/references/api.md", "The API")
	e.Write(e.Home+"/skills/.usage.json", `{"deploy": {"use_count": 4, "theirs": "kept"}}`)
	e.Write(e.UserHome+"/diary", "private")
	e.Symlink(e.UserHome+"/diary", dir+"/references/link")
	s := e.NewSession()
	s.Prompt("Go", viewDeploySkill(""), scripted.Say("Read."))
	acptest.Contains(t, e.LastResult().Field("content"), "In "+dir+" as "+string(s.ID))
	acptest.Contains(t, e.LastResult(), "references/api.md", "terminal tool", "SHIP_TOKEN")
	e.WantNoFile("ran")
	e.WantNoFile(dir + "/ran")
	acptest.Contains(t, e.Read(e.Home+"/skills/.usage.json"), `"use_count": 5`, `"view_count": 1`, `"theirs": "kept"`)

	s.Prompt("Go", viewDeploySkill("references/api.md"), viewDeploySkill("references/link"), viewDeploySkill("../../config.yaml"),
		skillManage("write_file", "deploy", "file_path", "references/link", "file_content", "x"), scripted.Say("Read.")).
		WantStatuses("completed", "failed", "failed", "failed")
	acptest.Contains(t, e.LastRequest().Body, "The API")
	e.WantFile(e.UserHome+"/diary", "private")
}

func TestSkillManageChecksEachChangeAndArchivesWhatItDeletes(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	s := e.NewSession()
	s.Prompt("Save",
		skillManage("create", "deploy", "category", "ops", "content", skillText("deploy", "")),
		skillManage("edit", "deploy", "content", skillText("deploy", "version: 2\n")),
		skillManage("patch", "deploy", "old_string", "Step one", "new_string", "Step 1"),
		skillManage("write_file", "deploy", "file_path", "scripts/a.sh", "file_content", "a"),
		skillManage("write_file", "deploy", "file_path", "scripts/b.sh", "file_content", "b"),
		skillManage("remove_file", "deploy", "file_path", "scripts/b.sh"),
		scripted.Say("Saved."))
	want := acptest.Files{"SKILL.md": strings.Replace(skillText("deploy", "version: 2\n"), "Step one", "Step 1", 1), "scripts/a.sh": "a"}
	acptest.Equal(t, "the skill", e.Tree(e.Home+"/skills/ops/deploy"), want)

	e.Write(e.Home+"/skills/.usage.json", `{"deploy": {"pinned": true}}`)
	for reason, step := range map[string]scripted.Step{
		"already":          skillCreate("deploy"),
		"lower-case":       skillCreate("../out"),
		"must start":       skillManage("edit", "deploy", "content", "No front matter"),
		"line 3":           skillManage("patch", "deploy", "old_string", "How to", "new_string", "How: to"),
		"needs old_string": skillManage("patch", "deploy", "old_string", "Step 1"),
		"must be below":    skillManage("write_file", "deploy", "file_path", "scripts/../../x", "file_content", "x"),
		"pinned":           skillManage("delete", "deploy"),
	} {
		s.Prompt("Change", step, scripted.Say("No.")).WantStatuses("failed")
		acptest.Contains(t, e.LastResult().Field("error"), reason)
	}
	e.Write(e.Home+"/skills/.usage.json", "{}")
	s.Prompt("Delete", skillManage("delete", "deploy"), scripted.Say("Gone."))
	e.WantNoFile(e.Home + "/skills/ops/deploy")
	acptest.Equal(t, "the archive", e.Tree(e.Home+"/skills/.archive/deploy"), want)
}

func TestSkillWriteApprovalShowsTheDiffFirst(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Config("skills:\n  write_approval: true\n"))
	s := e.NewSession()
	s.Prompt("Save", skillCreate("deploy"), scripted.Say("Staged."))
	e.WantNoFile(e.Home + "/skills/deploy")
	s.Prompt("/skills pending").WantText("+Step one of deploy.")
	s.Prompt("/skills approve").WantText("Approved")
	s.Prompt("/deploy", scripted.Say("Deployed.")).WantText("Deployed.")
}

func TestHardWorkPromptsOneOfferToSaveASkill(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Files{"a": "a", "b": "b", "c": "c"}, acptest.Config("skills:\n  creation_nudge_interval: 3\n"))
	s := e.NewSession()
	for _, want := range [][2]int{{2, 0}, {2, 0}, {3, 1}, {3, 1}} {
		steps := []scripted.Step{scripted.Read("a"), scripted.Read("b"), scripted.Read("c")}[:want[0]]
		s.Prompt("Work", append(steps, scripted.Say("Done."))...)
		acptest.Equal(t, "offers so far", strings.Count(e.LastRequest().Body, "save it as a skill"), want[1])
	}
}

func TestFiveHundredSkillsKeepThePromptSmallAndCanBeFound(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	e.NewSession().Prompt("Hi", scripted.Say("Hello."))
	empty := len(e.LastRequest().System)
	for i := range 500 {
		name := fmt.Sprintf("useful-skill-%03d", i)
		e.Write(fmt.Sprintf("%s/skills/topic-%d/%s/SKILL.md", e.Home, i%20, name), skillText(name, ""))
	}
	e.NewSession().Prompt("Hi", scripted.Call("skills_list", map[string]any{"query": "skill-499"}), scripted.Say("Hello."))
	acptest.Equal(t, "the index is bounded", len(e.LastRequest().System)-empty < 4500, true)
	acptest.Contains(t, e.LastRequest().System, "topic-19: 25")
	acptest.Equal(t, "matches", e.LastResult().Field("count"), "1")
}

func TestSkillsInstallShowsTheSkillAndAsks(t *testing.T) {
	t.Parallel()
	w := acptest.NewWorld(t, acptest.Files{"deploy/SKILL.md": skillText("deploy", "tags: [ships]\n") + "\x1b[2J", "deploy/scripts/go.sh": "make ship\n"})
	w.Symlink(w.Home+"/config.yaml", "deploy/link")
	install := func(answer string) acptest.Output {
		return w.Exec(answer, acptest.Binary(t), "skills", "install", w.Path("deploy"))
	}
	declined := install("")
	acptest.Contains(t, declined.Stdout, "Step one of deploy.", "make ship", "link (not a plain file", "␛[2J", "[y/N]")
	acptest.Equal(t, "exit code", declined.Code, 1)
	w.WantNoFile(w.Home + "/skills/deploy")

	acptest.Contains(t, install("y\n").Stdout, "Installed deploy")
	w.WantFile(w.Home+"/skills/deploy/scripts/go.sh", "make ship\n")
	w.WantNoFile(w.Home + "/skills/deploy/link")
	acptest.Contains(t, install("y\n").Stderr, "already")
	acptest.Contains(t, w.Run("skills", "search", "SHIPS").Stdout, "How to deploy.")
	acptest.Contains(t, w.Run("skills", "inspect", "deploy").Stdout, "scripts/go.sh")
	acptest.Contains(t, w.Run("skills", "remove", "deploy").Stdout, ".archive")
	acptest.Contains(t, w.Run("skills", "list").Stdout, "No skills")
}

func TestSkillsInstallFromAGitURL(t *testing.T) {
	t.Parallel()
	acptest.Need(t, "git")
	e := acptest.Start(t, acptest.Files{"skills/one/SKILL.md": skillText("one", ""), "skills/two/SKILL.md": skillText("two", "")})
	e.Git("init")
	e.Git("add", ".")
	e.Git("commit", "-m", "Skills")
	url := fspath.ToURI(e.Dir)
	acptest.Contains(t, e.Run("skills", "list", "--from", url).Stdout, "How to one.", "How to two.")
	acptest.Contains(t, e.Run("skills", "install", url).Stderr, "one, two")
	acptest.Contains(t, e.Run("skills", "install", url+"-missing").Stderr, "could not fetch")
	acptest.Equal(t, "exit code", e.Run("skills", "install", url, "one", "--yes", "--category", "ops").Code, 0)
	e.WantFile(e.Home+"/skills/ops/one/SKILL.md", skillText("one", ""))

	s := e.NewSession()
	s.Prompt("/skills install " + url + " two").WantText("Step one of two.")
	e.WantNoFile(e.Home + "/skills/two")
	s.Prompt("/skills install confirm").WantText("Installed two")
	s.Prompt("/two", scripted.Say("Ran.")).WantText("Ran.")
}
