package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

const (
	stopChunk      = `{"choices":[{"delta":{},"finish_reason":"stop"}]}`
	overloadedData = `{"error":{"message":"The model is overloaded","code":503}}`
	badRequestData = `{"error":{"message":"That parameter is unknown","type":"invalid_request_error"}}`
)

func textChunk(text string) string {
	return fmt.Sprintf(`{"choices":[{"delta":{"content":%q}}]}`, text)
}

// callChunk is a fragment of a tool call; fields holds its index and id, if any.
func callChunk(fields, name, arguments string) string {
	return fmt.Sprintf(`{"choices":[{"delta":{"tool_calls":[{%s"function":{"name":%q,"arguments":%q}}]}}]}`, fields, name, arguments)
}

// storedAnswers returns the assistant's messages as a new process finds them.
func storedAnswers(e *acptest.Editor, s *acptest.Session) []string {
	e.Restart().Resume(s.ID).Prompt("Again", scripted.Say("Fine."))
	return e.LastRequest().Texts("assistant")
}

func TestPS1_CallsWithOneIndexOrNoneStaySeparate(t *testing.T) {
	t.Parallel()
	for name, index := range map[string]string{"same index": `"index":0,`, "no index": ""} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := acptest.Start(t)
			e.NewSession().Prompt("Write both", scripted.Events(
				callChunk(index+`"id":"a",`, "write_file", `{"path":"a.txt",`), callChunk(index, "", `"content":"A"}`),
				callChunk(index+`"id":"b",`, "write_file", `{"path":"b.txt",`), callChunk(index, "", `"content":"B"}`),
				stopChunk, "[DONE]"), scripted.Say("Done.")).WantStatuses("completed", "completed")
			e.WantFile("a.txt", "A")
			e.WantFile("b.txt", "B")
		})
	}
}

func TestPS2_FragmentsWithANewIndexJoinTheOpenCall(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	e.NewSession().Prompt("Write it", scripted.Events(
		callChunk(`"index":0,"id":"a",`, "write_file", ""),
		callChunk(`"index":1,`, "", `{"path":"a.txt",`),
		callChunk(`"index":2,`, "", `"content":"A"}`),
		stopChunk, "[DONE]"), scripted.Say("Done.")).WantStatuses("completed")
	e.WantFile("a.txt", "A")
}

func TestPS6_OverloadInTheStreamIsRetriedThenReported(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	e.NewSession().Start("Hello",
		scripted.Events(overloadedData),
		scripted.Step{Raw: []string{"event: error\ndata: {\"message\":\"Busy\"}\n\n"}},
		scripted.Events(overloadedData, "[DONE]"),
	).WantError("The model is overloaded", "3 times")
	acptest.Equal(t, "requests", len(e.Model.Requests()), 3)
}

func TestPS6_BadRequestInTheStreamIsNotRetried(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	s := e.NewSession()
	turn := s.Start("Hello", scripted.Events(textChunk("So far"), badRequestData))
	turn.WantError("That parameter is unknown")
	acptest.Equal(t, "text", turn.Text(), "So far")
	acptest.Equal(t, "requests", len(e.Model.Requests()), 1)
	acptest.Equal(t, "stored answers", storedAnswers(e, s), []string{"So far"})
}

func TestPS6_RetryDoesNotShowTextTwice(t *testing.T) {
	t.Parallel()
	for name, retry := range map[string]scripted.Step{
		"model starts over": scripted.Say("Alpha", " beta gamma."),
		"model continues":   scripted.Say("gamma."),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := acptest.Start(t)
			s := e.NewSession()
			turn := s.Prompt("Hello", scripted.Events(textChunk("Alpha beta "), overloadedData), retry)
			for _, word := range []string{"Alpha", "beta", "gamma", "overloaded"} {
				acptest.Equal(t, "count of "+word, strings.Count(turn.Text(), word), 1)
			}
			acptest.Equal(t, "stored answers", storedAnswers(e, s), []string{"Alpha beta gamma."})
			acptest.Lacks(t, e.LastRequest().Body, "connection dropped")
		})
	}
}

func TestPS6_CallOfABrokenReplyNeverRuns(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	lost := scripted.Write("lost.txt", "no")
	lost.Drop = true
	e.NewSession().Prompt("Write it", lost, scripted.Write("a.txt", "A"), scripted.Say("Done.")).WantStatuses("failed", "completed")
	e.WantNoFile("lost.txt")
	e.WantFile("a.txt", "A")
}

func TestPS7_EmptyOrUnfinishedStreamIsAnError(t *testing.T) {
	t.Parallel()
	for name, step := range map[string]scripted.Step{
		"only DONE":   scripted.Events("[DONE]"),
		"no finish":   scripted.Events(`{"choices":[{"delta":{"role":"assistant"}}]}`),
		"empty reply": scripted.Events(stopChunk, "[DONE]"),
		"dropped":     {Drop: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := acptest.Start(t, acptest.Config("agent:\n  api_max_retries: 2\n"))
			s := e.NewSession()
			s.Start("Hello", step, step).WantError("reply", "2 times", "Try again")
			acptest.Lacks(t, e.Restart().Load(s.ID).Replay.Output(), "agent_message_chunk")
		})
	}
}

func TestPS8_CutOffArgumentsAreNotRepaired(t *testing.T) {
	t.Parallel()
	for _, finish := range []string{"length", "tool_calls"} {
		t.Run(finish, func(t *testing.T) {
			t.Parallel()
			e := acptest.Start(t, acptest.Files{"a.txt": "whole\n"})
			cut := scripted.Step{Finish: finish, Calls: []scripted.ToolCall{{Name: "write_file", Args: `{"path":"a.txt","content":"hal`}}}
			s := e.NewSession()
			s.Prompt("Rewrite it", cut, scripted.Say("Sorry.")).WantStatuses("failed").WantApprovals(0)
			e.WantFile("a.txt", "whole\n")
			acptest.Contains(t, e.LastResult().Field("error"), "cut off")
			acptest.Contains(t, e.LastRequest().Body, `"arguments":"{}"`)
			e.Restart().Resume(s.ID).Prompt("Again", scripted.Say("Fine."))
			acptest.Contains(t, e.LastRequest().Body, `"arguments":"{}"`)
		})
	}
}

func TestPS9_SilenceEndsAtTheIdleLimit(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Config("agent: {api_max_retries: 1}\nproviders: {custom: {stale_timeout_seconds: 1}}\n"))
	e.NewSession().Start("Hello", scripted.Step{Hang: true}).WantError("sent nothing for 1s", "providers.custom.stale_timeout_seconds")
	acptest.Await(t, "the request to be dropped", func() bool { return acptest.Closed(e.LastRequest().Done) })
}

func TestPS9_SlowSteadyStreamOutlastsTheIdleLimit(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Env("HERMES_STREAM_STALE_TIMEOUT=2"))
	turn := e.NewSession().Prompt("Hello", scripted.Step{Text: slices.Repeat([]string{"a"}, 60), Delay: 50 * time.Millisecond})
	acptest.Equal(t, "text", turn.Text(), strings.Repeat("a", 60))
}

func TestPS10_AwkwardFramingIsReadIntact(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	event := func(data string) string { return "data: " + data + "\r\n\r\n" }
	content := strings.Repeat("0123456789abcde\n", 1<<16)
	text := event(textChunk("Voilà 世界"))
	inside := strings.Index(text, "世") + 1
	turn := e.NewSession().Prompt("Write it", scripted.Step{Delay: 5 * time.Millisecond, Raw: []string{
		": keep-alive\r\n\r\n", "data:\r\n\r\n", text[:inside], text[inside:],
		event(callChunk(`"index":0,"id":"a",`, "write_file", fmt.Sprintf(`{"path":"big.txt","content":%q}`, content))),
		event(stopChunk),
		event(`{"choices":[],"usage":{"prompt_tokens":1200,"completion_tokens":34}}`),
		event("[DONE]"),
	}}, scripted.Say("!"))
	turn.WantText("Voilà 世界")
	acptest.Equal(t, "the file is intact", e.Read("big.txt") == content, true)
	acptest.Contains(t, turn.Messages().Updates("usage_update").Output(), `"used":1234`)
}

func TestPI4_RejectedKeyFailsThePrompt(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	s := e.NewSession()
	turn := s.Start("Hello", scripted.Fail(401, "Incorrect API key provided: "+acptest.APIKey))
	turn.WantError("401", "Incorrect API key provided", "model.api_key")
	acptest.Equal(t, "text", turn.Text(), "")
	s.Prompt("Again", scripted.Say("Fine.")).WantText("Fine.")
	acptest.Lacks(t, e.Messages().Output()+e.Stderr(), acptest.APIKey)
}

func TestPI9_ContextUseIsTheLastCallsNotTheTotal(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.OnlyConfig("model: {default: m, base_url: '{{URL}}', context_length: 100000}\n"))
	var steps []scripted.Step
	for i := range 9 {
		name := fmt.Sprint(i, ".txt")
		e.Write(name, name)
		steps = append(steps, scripted.Read(name))
	}
	steps = append(steps, scripted.Say("Done."))
	for i := range steps {
		steps[i].Usage = scripted.Usage{Input: 20_000, Output: 10}
	}
	updates := e.NewSession().Prompt("Read them", steps...).Messages().Updates("usage_update")
	if len(updates) == 0 {
		t.Fatal("no usage was reported")
	}
	for _, update := range updates {
		acptest.Contains(t, update.Line, `"used":20010`, `"size":100000`)
	}
}

func TestCN1_CancelWhileTheModelIsSilent(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	s := e.NewSession()
	turn := s.Start("Hello", scripted.Silence())
	request := e.AwaitRequest(1)
	s.Cancel()
	acptest.Equal(t, "text", turn.WantStop("cancelled").Text(), "")
	acptest.Await(t, "the request to be dropped", func() bool { return acptest.Closed(request.Done) })
	s.Prompt("Again", scripted.Say("Fine.")).WantText("Fine.")
	acptest.Equal(t, "earlier answers", len(e.LastRequest().Texts("assistant")), 0)
}

func TestCN1_CancelDuringARetryWait(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t)
	s := e.NewSession()
	limited := scripted.Fail(429, "Slow down")
	limited.Headers = map[string]string{"Retry-After": "500"}
	turn := s.Start("Hello", limited)
	turn.AwaitText("Slow down")
	s.Cancel()
	turn.WantStop("cancelled")
	s.Prompt("Again", scripted.Say("Fine.")).WantText("Fine.")
	acptest.Equal(t, "earlier answers", len(e.LastRequest().Texts("assistant")), 0)
}
