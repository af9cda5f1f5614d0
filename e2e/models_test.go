package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coder/acp-go-sdk"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

// secondModel starts a model besides the world's.
func secondModel(t *testing.T) *scripted.Model {
	model, err := scripted.Start()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		model.Close()
		acptest.Equal(t, "the second model's refusals", model.Err(), nil)
	})
	return model
}

func TestModelListArrivesLateAndIsKept(t *testing.T) {
	t.Parallel()
	w := acptest.NewWorld(t, acptest.OnlyConfig("model: {default: scripted, base_url: '{{URL}}'}\n"), acptest.Env("HERMES_ACP_DISCOVER_MODELS=true"))
	list := scripted.Listing(map[string]any{"id": "scripted"}, map[string]any{
		"id": "priced:large", "context_length": 64000, "pricing": map[string]string{"prompt": "0.0009765625", "completion": "0.001953125", "input_cache_read": "0"},
	})
	arrive := make(chan struct{})
	list.Wait = arrive
	w.Model.List(list)
	e := w.Start()
	s := e.NewSession()
	s.Prompt("Hello", scripted.Say("Not delayed.")).WantText("Not delayed.")
	close(arrive)
	acptest.Contains(t, s.AwaitUpdate("config_option_update").Line, `"custom::priced:large"`, "64K context")

	w.Model.List(scripted.Silence())
	s = e.Restart().NewSession()
	s.SetOption("model", "custom:priced:large")
	turn := s.Prompt("Hello", scripted.Step{Text: []string{"Hi."}, Usage: scripted.Usage{Input: 3024, Cached: 2000, Output: 256}})
	acptest.Contains(t, turn.Messages().Updates("usage_update").Output(), `"size":64000`, `"amount":1.5`)
	s.SetOption("model", "scripted")
	acptest.Lacks(t, s.Prompt("Hello", scripted.Say("Unpriced.")).Messages().Output(), `"amount"`)
	s.Prompt("/model").WantText("custom:scripted", "64K context")
	s.Prompt("/provider custom nothing").WantText("No model was found")
}

func TestUnsupportedProviderCanBeReplacedForTheEditorAlone(t *testing.T) {
	t.Parallel()
	const shared = "model: {provider: bedrock, default: nova} # upstream's\n"
	e := acptest.Start(t, acptest.OnlyConfig(shared+"providers: {work: {url: '{{URL}}', model: small}}\n"))
	s := e.NewSession()
	s.Start("Hello").WantError("bedrock", "/model provider:model --save")
	acptest.Equal(t, "requests", len(e.Model.Requests()), 0)
	acptest.Equal(t, "picker", s.Option("model"), "none:")
	s.Prompt("/provider").WantText("custom:work")
	s.Prompt("/model work --save").WantText("custom:work:small")
	e.Restart().NewSession().Prompt("Hello", scripted.Say("Hi."))
	acptest.Equal(t, "model", e.LastRequest().Model, "small")
	saved, _ := os.ReadFile(filepath.Join(e.Home, "config.yaml"))
	acptest.Contains(t, string(saved), shared)
}

func TestDeletedProviderIsNotTakenForTheCustomEndpoint(t *testing.T) {
	t.Parallel()
	const plain = "model: {default: scripted, base_url: '{{URL}}'}\n"
	e := acptest.Start(t, acptest.OnlyConfig(plain+"providers: {work: {url: '{{URL}}', model: big}}\n"))
	s := e.NewSession()
	s.SetOption("model", "custom:work:big")
	s.Prompt("Hello", scripted.Say("Hi."))
	e.WriteConfig(plain)
	s.Start("Again").WantError(`no provider named "work"`)
	acptest.Equal(t, "requests", len(e.Model.Requests()), 1)

	s = e.Restart().Resume(s.ID)
	s.Prompt("Again", scripted.Say("Fine."))
	acptest.Contains(t, s.Messages().Output(), "custom:work:big, which is not set up now")
	acptest.Equal(t, "model", e.LastRequest().Model, "scripted")
}

func TestReasoningAndSpeedReachTheRequest(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Env("OPENAI_API_KEY=key", "OPENAI_BASE_URL={{URL}}"),
		acptest.OnlyConfig("model: {provider: openai, api_mode: codex_responses}\nagent: {reasoning_effort: low, service_tier: cold}\n"))
	s := e.NewSession()
	sent := func() string {
		s.Prompt("Hello", scripted.Say("Hi."))
		return e.LastRequest().Body
	}
	acptest.Equal(t, "picker", s.Option("reasoning_effort"), "low")
	acptest.Contains(t, sent(), `"effort":"low"`, `"service_tier":"priority"`, `"prompt_cache_key":"`+string(s.ID))
	s.SetOption("reasoning_effort", "default")
	acptest.Lacks(t, sent(), `"effort"`, "service_tier")
	acptest.Contains(t, s.Prompt("/reasoning HIGH --global").Messages().Output(), `"currentValue":"high"`, `"category":"thought_level"`)
	s.Prompt("/fast ultrafast").WantText("ultrafast")
	s.Prompt("/reasoning lots").WantText("no reasoning effort")
	s.Prompt("/fast warp").WantText("Use /fast")
	acptest.Contains(t, sent(), `"effort":"high"`, `"service_tier":"ultrafast"`)
	acptest.Equal(t, "a new session's effort", e.NewSession().Option("reasoning_effort"), "high")
}

func TestFallbackTakesOverForOneTurn(t *testing.T) {
	t.Parallel()
	spare := secondModel(t)
	e := acptest.Start(t, acptest.Config(fmt.Sprintf(
		"fallback_providers:\n- {provider: deepseek, model: keyless}\n- {provider: custom, model: spare, base_url: '%s', api_mode: anthropic_messages}", spare.URL())))
	s := e.NewSession()
	limited := scripted.Fail(429, "Come back later")
	limited.Headers["Retry-After"] = "500"
	spare.Script(scripted.Write("b.txt", "B"), scripted.Say("Done."))
	s.Prompt("Write both", scripted.Write("a.txt", "A"), limited).
		WantStatuses("completed", "completed").WantText("DEEPSEEK_API_KEY", "Come back later", "goes on with custom:spare", "Done.")
	acptest.Lacks(t, fmt.Sprint(spare.Requests()[0].Header), acptest.APIKey)
	s.Prompt("Again", scripted.Say("Back.")).WantText("Back.")

	spare.Script(scripted.Fail(402, "Nor here"))
	s.Start("Again", scripted.Fail(402, "No credit")).WantError("Nor here")
}

func TestImagesAreDescribedForAModelThatCannotSee(t *testing.T) {
	t.Parallel()
	for config, want := range map[string]string{"auxiliary: {vision: {model: seer}}": scripted.AsideText, "": "you cannot see it"} {
		e := acptest.Start(t, acptest.Config(config))
		s := e.NewSession()
		e.Model.Script(scripted.Fail(500, "image input is not supported"), scripted.Say("Thanks."))
		s.StartBlocks(acp.TextBlock("Look"), acp.ImageBlock("iVBORw0KGgo=", "image/png")).WantStop("end_turn")
		s.Prompt("Again", scripted.Say("Fine."))
		first := e.LastRequest().Messages[0]
		acptest.Contains(t, first.Text, "Look", want)
		acptest.Equal(t, "images", len(first.Images), 0)
		acptest.Equal(t, "descriptions", len(e.Model.Asides()), min(len(config), 1))
	}
}

func TestARefusedImageDoesNotEndTheSession(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	s := e.NewSession()
	image := acp.ImageBlock("iVBORw0KGgo=", "image/png")
	e.Model.Script(scripted.Fail(400, "Could not process image"), scripted.Say("Which?"), scripted.Say("Seen."))
	s.StartBlocks(acp.TextBlock("Broken"), image).WantStop("end_turn").WantText("left out", "Could not process image", "Which?")
	s.StartBlocks(acp.TextBlock("Whole"), image).WantStop("end_turn")
	acptest.Equal(t, "images", []int{len(e.LastRequest().Messages[0].Images), len(e.LastRequest().Last().Images)}, []int{0, 1})
}

func TestSmallModelsSlipsAreForgiven(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Files{"a.txt": "one\ntwo\nthree\n"})
	s := e.NewSession()
	read := scripted.Call("read_file", map[string]any{"path": "a.txt", "offset": "2", "limit": 1.0})
	read.Text = []string{"<thi", "nk>Line two.</think>\n"}
	turn := s.Prompt("Read it", read, scripted.Say("Done.")).WantStatuses("completed")
	acptest.Equal(t, "thought and text", turn.Messages().Thoughts()+"|"+turn.Text(), "Line two.|Done.")
	acptest.Contains(t, e.LastResult().Field("content"), "two")
	acptest.Lacks(t, e.LastResult().Field("content"), "one", "three")

	s.Prompt("Again", scripted.Call("read_file", map[string]any{"path": "a.txt", "offset": "second"}), scripted.Say("Sorry."))
	acptest.Contains(t, e.LastResult().Field("error"), `"offset"`, "a whole number")
	s.Prompt("Again", scripted.Call("write_file", map[string]any{"path": "a.txt", "text": "x"}), scripted.Say("Sorry."))
	acptest.Contains(t, e.LastResult().Field("error"), "content")
}

func TestPromptWithAllToolsLeavesRoomInASmallWindow(t *testing.T) {
	t.Parallel()
	const window, bytesPerToken = 16_000, 3
	e := acptest.Start(t, acptest.OnlyConfig(fmt.Sprintf("model: {default: m, base_url: '{{URL}}', context_length: %d}\n", window)),
		acptest.Files{"AGENTS.md": strings.Repeat("Keep every function short.\n", 4000)})
	e.NewSession().Prompt("Hello", scripted.Say("Hi."))
	if size := len(e.LastRequest().Body); size/bytesPerToken > window*3/4 {
		t.Errorf("the first request has %d bytes", size)
	}
}
