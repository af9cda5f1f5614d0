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

const stopChunk = `{"choices":[{"delta":{},"finish_reason":"stop"}]}`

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

// The values of api_mode.
const (
	chatWire      = "chat_completions"
	messagesWire  = "anthropic_messages"
	responsesWire = "codex_responses"
)

// onEachWire runs a test once for each protocol. The options follow the model section.
func onEachWire(t *testing.T, test func(t *testing.T, e *acptest.Editor, wire string), options ...acptest.Option) {
	t.Parallel()
	for _, wire := range []string{chatWire, messagesWire, responsesWire} {
		t.Run(wire, func(t *testing.T) {
			t.Parallel()
			test(t, acptest.Start(t, append([]acptest.Option{acptest.Config("  api_mode: " + wire)}, options...)...), wire)
		})
	}
}

// wireEvents writes the events of one protocol by hand. An index is a JSON member and a comma, or nothing.
type wireEvents string

func (w wireEvents) text(text string) string {
	switch w {
	case messagesWire:
		return fmt.Sprintf(`{"type":"content_block_start","index":9,"content_block":{"type":"text","text":%q}}`, text)
	case responsesWire:
		return fmt.Sprintf(`{"type":"response.output_text.delta","delta":%q}`, text)
	}
	return textChunk(text)
}

func (w wireEvents) write(index, id string) string {
	switch w {
	case messagesWire:
		return fmt.Sprintf(`{"type":"content_block_start",%s"content_block":{"type":"tool_use","id":%q,"name":"write_file","input":{}}}`, index, id)
	case responsesWire:
		return fmt.Sprintf(`{"type":"response.output_item.added",%s"item":{"type":"function_call","call_id":%q,"name":"write_file"}}`, strings.Replace(index, "index", "output_index", 1), id)
	}
	return callChunk(fmt.Sprintf(`%s"id":%q,`, index, id), "write_file", "")
}

func (w wireEvents) arguments(index, fragment string) string {
	switch w {
	case messagesWire:
		return fmt.Sprintf(`{"type":"content_block_delta",%s"delta":{"type":"input_json_delta","partial_json":%q}}`, index, fragment)
	case responsesWire:
		return fmt.Sprintf(`{"type":"response.function_call_arguments.delta",%s"delta":%q}`, strings.Replace(index, "index", "output_index", 1), fragment)
	}
	return callChunk(index, "", fragment)
}

// stop ends a reply as if it had no calls, and counts 1,234 tokens.
func (w wireEvents) stop() []string {
	const usage = `"usage":{"input_tokens":1200,"output_tokens":34}`
	switch w {
	case messagesWire:
		return []string{`{"type":"message_delta","delta":{"stop_reason":"end_turn"},` + usage + `}`, `{"type":"message_stop"}`}
	case responsesWire:
		return []string{`{"type":"response.completed","response":{` + usage + `}}`}
	}
	return []string{stopChunk, `{"choices":[],"usage":{"prompt_tokens":1200,"completion_tokens":34}}`, "[DONE]"}
}

func (w wireEvents) reply(events ...string) scripted.Step {
	return scripted.Events(append(events, w.stop()...)...)
}

func TestPS1_CallsWithOneIndexOrNoneStaySeparate(t *testing.T) {
	onEachWire(t, func(_ *testing.T, e *acptest.Editor, wire string) {
		w := wireEvents(wire)
		for name, index := range map[string]string{"same": `"index":0,`, "none": ""} {
			e.NewSession().Prompt("Write both", w.reply(
				w.write(index, "a"), w.arguments(index, `{"path":"a-`+name+`",`), w.arguments(index, `"content":"A"}`),
				w.write(index, "b"), w.arguments(index, `{"path":"b-`+name+`",`), w.arguments(index, `"content":"B"}`),
			), scripted.Say("Done.")).WantStatuses("completed", "completed")
			e.WantFile("a-"+name, "A")
			e.WantFile("b-"+name, "B")
		}
	})
}

func TestPS2_FragmentsWithANewIndexJoinTheOpenCall(t *testing.T) {
	onEachWire(t, func(_ *testing.T, e *acptest.Editor, wire string) {
		w := wireEvents(wire)
		e.NewSession().Prompt("Write it", w.reply(
			w.write(`"index":0,`, "a"), w.arguments(`"index":1,`, `{"path":"a.txt",`), w.arguments(`"index":2,`, `"content":"A"}`),
		), scripted.Say("Done.")).WantStatuses("completed")
		e.WantFile("a.txt", "A")
	})
}

func TestPS3_ThoughtSignatureGoesBackToGeminiAlone(t *testing.T) {
	t.Parallel()
	const signature = `"extra_content":{"google":{"thought_signature":"c2ln"}}`
	e := acptest.Start(t, acptest.Files{"a.txt": "A"}, acptest.Env("GEMINI_API_KEY=key", "GEMINI_BASE_URL={{URL}}"))
	s := e.NewSession()
	s.Prompt("Read it", scripted.Read("a.txt"), scripted.Say("Done."))
	s.SetOption("model", "gemini:gemini-3-pro")
	s.Prompt("Again", wireEvents(chatWire).reply(callChunk(`"id":"a",`+signature+",", "read_file", `{"path":"a.txt"}`)), scripted.Say("Done."))
	acptest.Contains(t, e.LastRequest().Body, signature, "skip_thought_signature_validator")
	s = e.Restart().Resume(s.ID)
	s.Prompt("Again", scripted.Say("Fine."))
	acptest.Contains(t, e.LastRequest().Body, signature)
	s.SetOption("model", "custom:scripted")
	s.Prompt("Again", scripted.Say("Fine."))
	acptest.Lacks(t, e.LastRequest().Body, "thought_signature")
}

func TestPS4_ReasoningContentGoesBackOnlyWhereItIsDemanded(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Files{"a.txt": "A"}, acptest.Env("DEEPSEEK_API_KEY=key", "DEEPSEEK_BASE_URL={{URL}}"))
	s := e.NewSession()
	s.SetOption("model", "deepseek:")
	read := scripted.Read("a.txt")
	read.Thought = []string{"Let me ", "look."}
	turn := s.Prompt("Read it", read, scripted.Say("Done."))
	acptest.Equal(t, "thought and text", turn.Messages().Thoughts()+turn.Text(), "Let me look.Done.")
	acptest.Contains(t, e.LastRequest().Body, `"reasoning_content":"Let me look."`)
	s.SetOption("model", "custom:scripted")
	s.Prompt("Again", scripted.Say("Fine."))
	acptest.Lacks(t, e.LastRequest().Body, "reasoning_content", "Let me look")
}

func TestPS5_SignedBlocksGoBackExactlyAndInOrder(t *testing.T) {
	t.Parallel()
	e := acptest.Start(t, acptest.Config("  api_mode: "+messagesWire))
	w, s := wireEvents(messagesWire), e.NewSession()
	start := func(index int, block string) string {
		return fmt.Sprintf(`{"type":"content_block_start","index":%d,"content_block":%s}`, index, block)
	}
	delta := func(index int, fields string) string {
		return fmt.Sprintf(`{"type":"content_block_delta","index":%d,"delta":{%s}}`, index, fields)
	}
	turn := s.Prompt("Write it", w.reply(
		start(0, `{"type":"thinking","thinking":""}`), delta(0, `"thinking":" a\n"`), delta(0, `"thinking":"é"`), delta(0, `"signature":"one"`),
		start(1, `{"type":"redacted_thinking","data":"two"}`), w.text("Writing."),
		start(2, `{"type":"thinking","thinking":""}`), delta(2, `"signature":"three"`),
		w.write(`"index":3,`, "a"), w.arguments(`"index":3,`, `{"path":"a.txt","content":"A"}`),
	), scripted.Say("Done."))
	acptest.Equal(t, "thought", turn.Messages().Thoughts(), " a\né")
	const blocks = `"content":[{"signature":"one","thinking":" a\né","type":"thinking"},{"data":"two","type":"redacted_thinking"},` +
		`{"type":"text","text":"Writing."},{"signature":"three","thinking":"","type":"thinking"},{"type":"tool_use"`
	acptest.Contains(t, e.LastRequest().Body, blocks)
	s = e.Restart().Resume(s.ID)
	s.Prompt("Again", scripted.Say("Fine."))
	acptest.Contains(t, e.LastRequest().Body, blocks)
	s.SetOption("model", scripted.OtherName)
	s.Prompt("Again", scripted.Say("Fine.")).WantText("Fine.")
	acptest.Lacks(t, e.LastRequest().Body, `"signature"`, "redacted_thinking")
}

func TestPS5_ReasoningSurvivesARestartButNotAChangeOfWire(t *testing.T) {
	onEachWire(t, func(t *testing.T, e *acptest.Editor, wire string) {
		s := e.NewSession()
		turn := s.Prompt("Hello", scripted.Step{Thought: []string{"Hm."}, Text: []string{"Hi."}})
		acptest.Equal(t, "thought", turn.Messages().Thoughts(), "Hm.")
		s = e.Restart().Resume(s.ID)
		for _, next := range []string{chatWire, messagesWire, responsesWire} {
			s.SetOption("model", next+":scripted")
			s.Prompt("Again", scripted.Say("Fine."))
			acptest.Equal(t, "signed on "+next, strings.Contains(e.LastRequest().Body, scripted.Signature), next == wire && wire != chatWire)
			acptest.Equal(t, "first answer", e.LastRequest().Texts("assistant")[0], "Hi.")
		}
	}, acptest.Config(fmt.Sprintf("providers:\n"+strings.Repeat("  %s: {url: '{{URL}}', api_mode: %s}\n", 3),
		chatWire, chatWire, messagesWire, messagesWire, responsesWire, responsesWire)))
}

func TestPS6_OverloadInTheStreamIsRetriedThenReported(t *testing.T) {
	onEachWire(t, func(t *testing.T, e *acptest.Editor, _ string) {
		overloaded := scripted.Step{Error: "The model is overloaded", Overloaded: true}
		e.NewSession().Start("Hello", overloaded, scripted.Step{Raw: []string{"event: error\ndata: {\"message\":\"Busy\"}\n\n"}}, overloaded).
			WantError("The model is overloaded", "3 times")
		acptest.Equal(t, "requests", len(e.Model.Requests()), 3)
	})
}

func TestPS6_BadRequestInTheStreamIsNotRetried(t *testing.T) {
	onEachWire(t, func(t *testing.T, e *acptest.Editor, _ string) {
		s := e.NewSession()
		turn := s.Start("Hello", scripted.Step{Text: []string{"So far"}, Error: "That parameter is unknown"})
		turn.WantError("That parameter is unknown")
		acptest.Equal(t, "text", turn.Text(), "So far")
		acptest.Equal(t, "requests", len(e.Model.Requests()), 1)
		acptest.Equal(t, "stored answers", storedAnswers(e, s), []string{"So far"})
	})
}

func TestPS6_RetryDoesNotShowTextTwice(t *testing.T) {
	t.Parallel()
	for name, retry := range map[string]scripted.Step{
		"model starts over": scripted.Say("Alpha", " beta gamma."),
		"model continues":   scripted.Say("gamma."),
	} {
		t.Run(name, func(t *testing.T) {
			onEachWire(t, func(t *testing.T, e *acptest.Editor, _ string) {
				s := e.NewSession()
				turn := s.Prompt("Hello", scripted.Step{Text: []string{"Alpha beta "}, Error: "It is overloaded", Overloaded: true}, retry)
				for _, word := range []string{"Alpha", "beta", "gamma", "overloaded"} {
					acptest.Equal(t, "count of "+word, strings.Count(turn.Text(), word), 1)
				}
				acptest.Equal(t, "stored answers", storedAnswers(e, s), []string{"Alpha beta gamma."})
				acptest.Lacks(t, e.LastRequest().Body, "connection dropped")
			})
		})
	}
}

func TestPS6_CallOfABrokenReplyNeverRuns(t *testing.T) {
	onEachWire(t, func(_ *testing.T, e *acptest.Editor, _ string) {
		lost := scripted.Write("lost.txt", "no")
		lost.Drop = true
		e.NewSession().Prompt("Write it", lost, scripted.Write("a.txt", "A"), scripted.Say("Done.")).WantStatuses("failed", "completed")
		e.WantNoFile("lost.txt")
		e.WantFile("a.txt", "A")
	})
}

func TestPS7_EmptyOrUnfinishedStreamIsAnError(t *testing.T) {
	onEachWire(t, func(t *testing.T, e *acptest.Editor, wire string) {
		w, s := wireEvents(wire), e.NewSession()
		s.Start("Hello", scripted.Events("[DONE]"), w.reply()).WantError("empty reply", "2 times", "Try again")
		s.Start("Hello", scripted.Events(w.text("")), scripted.Step{Drop: true}).WantError("broke off", "2 times", "Try again")
		acptest.Lacks(t, e.Restart().Load(s.ID).Replay.Output(), "agent_message_chunk")
	}, acptest.Config("agent: {api_max_retries: 2}"))
}

func TestPS8_CutOffArgumentsAreNotRepaired(t *testing.T) {
	onEachWire(t, func(t *testing.T, e *acptest.Editor, _ string) {
		s := e.NewSession()
		for _, finish := range []string{"length", "tool_calls"} {
			cut := scripted.Step{Finish: finish, Calls: []scripted.ToolCall{{Name: "write_file", Args: `{"path":"a.txt","content":"hal`}}}
			s.Prompt("Rewrite it", cut, scripted.Say("Sorry.")).WantStatuses("failed").WantApprovals(0)
			e.WantFile("a.txt", "whole\n")
			acptest.Contains(t, e.LastResult().Field("error"), "cut off")
		}
		e.Restart().Resume(s.ID).Prompt("Again", scripted.Say("Fine."))
		acptest.Equal(t, "arguments", e.LastRequest().Messages[1].Calls[0].Args, any("{}"))
	}, acptest.Files{"a.txt": "whole\n"})
}

func TestPS9_SilenceEndsAtTheIdleLimit(t *testing.T) {
	onEachWire(t, func(t *testing.T, e *acptest.Editor, _ string) {
		e.NewSession().Start("Hello", scripted.Step{Hang: true}).WantError("sent nothing for 1s", "providers.custom.stale_timeout_seconds")
		acptest.Await(t, "the request to be dropped", func() bool { return acptest.Closed(e.LastRequest().Done) })
	}, acptest.Config("agent: {api_max_retries: 1}\nproviders: {custom: {stale_timeout_seconds: 1}}"))
}

func TestPS9_SlowSteadyStreamOutlastsTheIdleLimit(t *testing.T) {
	onEachWire(t, func(t *testing.T, e *acptest.Editor, _ string) {
		turn := e.NewSession().Prompt("Hello", scripted.Step{Text: slices.Repeat([]string{"a"}, 50), Delay: 50 * time.Millisecond})
		acptest.Equal(t, "text", turn.Text(), strings.Repeat("a", 50))
	}, acptest.Env("HERMES_STREAM_STALE_TIMEOUT=2"))
}

func TestPS10_AwkwardFramingIsReadIntact(t *testing.T) {
	onEachWire(t, func(t *testing.T, e *acptest.Editor, wire string) {
		w := wireEvents(wire)
		event := func(data string) string { return "data: " + data + "\r\n\r\n" }
		content := strings.Repeat("0123456789abcde\n", 1<<16)
		text := event(w.text("Voilà 世界"))
		inside := strings.Index(text, "世") + 1
		writes := []string{
			": keep-alive\r\n\r\n", "data:\r\n\r\n", text[:inside], text[inside:],
			event(w.write("", "a")), event(w.arguments("", fmt.Sprintf(`{"path":"big.txt","content":%q}`, content))),
		}
		for _, data := range w.stop() {
			writes = append(writes, event(data))
		}
		turn := e.NewSession().Prompt("Write it", scripted.Step{Delay: 5 * time.Millisecond, Raw: writes}, scripted.Say("!"))
		turn.WantText("Voilà 世界")
		acptest.Equal(t, "the file is intact", e.Read("big.txt") == content, true)
		acptest.Contains(t, turn.Messages().Updates("usage_update").Output(), `"used":1234`)
	}, acptest.Config("compression: {enabled: false}"))
}

func TestPS11_RateLimitIsWaitedOutWithoutRunningToolsAgain(t *testing.T) {
	onEachWire(t, func(t *testing.T, e *acptest.Editor, _ string) {
		limited := scripted.Fail(429, "Slow down")
		limited.Headers["Retry-After"] = "0.3"
		e.NewSession().Prompt("Write it", scripted.Write("a.txt", "A"), limited, scripted.Say("Done.")).
			WantStatuses("completed").WantApprovals(1).WantText("Slow down", "again in 300ms", "Done.")
		requests := e.Model.Requests()
		acptest.Equal(t, "the retry", requests[2].Body, requests[1].Body)
	})
}

func TestPS11_TooLongShrinksTheHistoryOnEachWire(t *testing.T) {
	onEachWire(t, func(t *testing.T, e *acptest.Editor, _ string) {
		s := e.NewSession()
		for i := range 12 {
			s.Prompt(fmt.Sprint("Read it ", i), scripted.Read("a.txt"), scripted.Say(strings.Repeat("Long. ", 1000)))
		}
		before := len(e.LastRequest().Body)
		s.Prompt("More", scripted.Fail(400, "prompt is too long: 9 tokens > 8 maximum"), scripted.Say("Fits.")).WantText("Fits.")
		acptest.Equal(t, "the request has shrunk", len(e.LastRequest().Body) < before, true)
	}, acptest.Files{"a.txt": "A"})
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
