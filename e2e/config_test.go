package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

const (
	keylessEndpoint = "model:\n  provider: custom\n  default: scripted\n  base_url: {{URL}}\n"
	misindented     = keylessEndpoint + " context_length: 100000\n"
)

func TestCF1_BrokenConfigAtStartUpIsShownNotReplaced(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.OnlyConfig(misindented), acptest.Env("OPENROUTER_API_KEY=sk-or-other"))
	path := filepath.Join(e.Home, "config.yaml")
	written := e.Read(path)
	s := e.NewSession()
	s.Start("Hello").WantError(path, "line 5")
	e.WantFile(path, written)

	e.WriteConfig(keylessEndpoint)
	s.Prompt("Hello", scripted.Say("Hi.")).WantText("Hi.")
}

func TestCF1_DenyRulesOutliveABrokenEdit(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Config("approvals:\n  mode: off\n  deny: ['touch *']\n"))
	s := e.NewSession()
	edited, denied := make(chan struct{}), scripted.Run("touch made")
	denied.Wait = edited
	turn := s.Start("Make it", denied, scripted.Say("Refused."))
	e.AwaitRequest(1)
	e.WriteConfig(misindented)
	close(edited)
	turn.Wait()
	turn.WantStatuses("failed").WantApprovals(0)
	e.WantNoFile("made")
	s.Start("Try again").WantError("config.yaml", "line 5")
}

func TestCF1_WrongTypeAndBrokenEnvAreShownWithoutSecrets(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.OnlyConfig(keylessEndpoint+"  max_tokens: sk-pasted\n"))
	s := e.NewSession()
	s.Start("Hello").WantError("config.yaml", "line 5", "model.max_tokens", "number")
	e.WriteConfig(keylessEndpoint)
	e.Write(filepath.Join(e.Home, ".env"), "# keys\nA=\"sk-unclosed\nB=sk-next\n")
	s.Start("Hello").WantError(".env", "line 2")
	acptest.Lacks(t, e.Messages().Output()+e.Stderr(), "sk-pasted", "sk-unclosed", "sk-next")
}

func TestCF3_CustomEndpointGetsOnlyItsOwnKey(t *testing.T) {
	t.Parallel()
	for config, want := range map[string]string{keylessEndpoint: "", keylessEndpoint + "  api_key: sk-own\n": "Bearer sk-own"} {
		e := acptest.Start(t, acptest.OnlyConfig(config),
			acptest.Env("OPENROUTER_API_KEY=sk-foreign-1", "OPENAI_API_KEY=sk-foreign-2", "ANTHROPIC_API_KEY=sk-foreign-3"))
		e.NewSession().Prompt("Hello", scripted.Say("Hi."))
		acptest.Equal(t, "authorization", e.LastRequest().Header.Get("Authorization"), want)
		acptest.Lacks(t, e.LastRequest().Body, "sk-foreign")
	}
}

func TestCF3_UnknownProviderNeverFallsBack(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"olama", "custom:missing"} {
		e := acptest.Start(t, acptest.OnlyConfig("model:\n  provider: "+name+"\n  default: scripted\n"),
			acptest.Env("OPENROUTER_API_KEY=sk-foreign", "OPENROUTER_BASE_URL={{URL}}"))
		e.NewSession().Start("Hello").WantError(name, "config.yaml")
		acptest.Equal(t, "requests", len(e.Model.Requests()), 0)
	}
}

func TestCF4_WithNoProviderTheUserIsToldWhatToSet(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.OnlyConfig(""))
	s := e.NewSession()
	s.Start("Hello").WantError("OPENROUTER_API_KEY", filepath.Join(e.Home, ".env"))
	e.WriteConfig(keylessEndpoint)
	s.Prompt("Hello", scripted.Say("Hi.")).WantText("Hi.")
}

func TestCF5_EverythingComesFromHermesHome(t *testing.T) {
	t.Parallel()
	const key = "sk-ab$CD1-from-the-file"
	w := acptest.NewWorld(t, acptest.OnlyConfig(keylessEndpoint+"  api_key: ${MY_KEY}\n"), acptest.Env("MY_KEY=sk-stale"))
	w.Write(filepath.Join(w.Home, ".env"), "\uFEFFexport MY_KEY="+key+" # mine\r\n")
	e := w.Start()
	s := e.NewSession()
	s.Prompt("Write it", scripted.Write("a.txt", "new\n"), scripted.Say("Done."))
	acptest.Equal(t, "authorization", e.LastRequest().Header.Get("Authorization"), "Bearer "+key)
	s.Start("Again", scripted.Fail(401, "Incorrect key: "+key)).WantError("401")
	e.CloseInput()
	e.AwaitExit()

	acptest.Lacks(t, e.Messages().Output()+e.Stderr(), key)
	acptest.Equal(t, "files outside the home", len(w.Tree(w.UserHome))+len(w.Tree(w.StartDir)), 0)
	var stored []string
	for name, content := range w.Tree(w.Home) {
		if stored = append(stored, name); name != ".env" && strings.Contains(content, key) {
			t.Errorf("%s holds the key", name)
		}
	}
	acptest.Contains(t, strings.Join(stored, " "), "state.db", "hermes-acp/checkpoints/")
}

func TestActiveProfileIsAHomeOfItsOwn(t *testing.T) {
	t.Parallel()
	w := acptest.NewWorld(t)
	profile := filepath.Join(w.Home, "profiles", "work")
	w.Write(filepath.Join(w.Home, "active_profile"), "work\n")
	w.Write(filepath.Join(profile, "config.yaml"), "model:\n  provider: custom\n  default: at-work\n  base_url: "+w.Model.URL())
	w.Start().NewSession().Prompt("Hello", scripted.Say("Hi."))
	acptest.Equal(t, "model", w.LastRequest().Model, "at-work")
	acptest.Equal(t, "the profile has a database", w.Exists(filepath.Join(profile, "state.db")), true)
	w.WantNoFile(filepath.Join(w.Home, "state.db"))
}
