package state

import (
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"hermes-acp/agentcore/llm"
)

func everyKindOfMessage() []*llm.Message {
	messages := []*llm.Message{
		{Role: llm.User, Text: "look 你好", Sent: "look, with notes"},
		{Role: llm.User, Text: "this", Images: []llm.Image{{MIME: "image/png", Base64: "UElYRUxT"}}},
		{Role: llm.User, Text: "this", Images: []llm.Image{{MIME: "image/gif", Base64: "T1RIRVI="}}},
		{Role: llm.User, Text: "this\n[screenshot]"},
		{Role: llm.User, Text: partsPrefix + `[{"text":"typed"}]`},
		{Role: llm.Assistant, FinishReason: llm.FinishToolCalls, ToolCalls: []llm.ToolCall{
			{ID: "c1", Name: "patch", Arguments: `{"broken <`, Extra: map[string]json.RawMessage{"signature": []byte(`{"a":1}`)}},
		}, Reasoning: llm.Reasoning{Text: "hm", Content: new(""), Details: []byte(`[1]`), Items: []byte(`[2]`), MessageItems: []byte(`[3]`)}},
		{Role: llm.Tool, Text: "{}", ToolCallID: "c1", ToolName: "patch"},
	}
	for i, m := range messages {
		m.Time = time.UnixMicro(1_800_000_000_123_457 + int64(i))
	}
	return messages
}

func TestMessagesRoundTripInNewAndOldFiles(t *testing.T) {
	for _, downgrade := range []string{"SELECT 1", `
		ALTER TABLE messages DROP api_content; ALTER TABLE messages DROP compacted; ALTER TABLE messages DROP active;
		ALTER TABLE sessions DROP cwd; ALTER TABLE sessions DROP archived; ALTER TABLE sessions DROP rewind_count`,
	} {
		f, want := newFixture(t), everyKindOfMessage()
		f.sql(downgrade)
		head := must(f.Create(t.Context(), Session{ID: "s", Cwd: f.dir}, want...))
		stored, err := openFixture(t, f.dir).Load(t.Context(), "s")
		got, loaded := stored.History, stored.Head
		if err != nil || loaded != head || !reflect.DeepEqual(got, want) {
			t.Errorf("head %d, want %d; error %v; got %s", loaded, head, err, must(json.Marshal(got)))
		}
		f.expectQuery("SELECT count(*) FROM messages WHERE instr(CAST(content AS BLOB), x'00') OR content LIKE '%UElY%'", "0")
		f.expectQuery("SELECT rowid FROM messages_fts('patch')", "6,7")
		if ids, _ := f.list(Query{Cwd: f.dir}); ids != "s" {
			t.Errorf("listed %q", ids)
		}
		must(0, f.Delete(t.Context(), "s"))
		if left := must(os.ReadDir(string(f.originals))); len(left) > 0 {
			t.Errorf("images outlive their session: %v", left)
		}
	}
}

func TestUpstreamsOtherEncodingsAreRead(t *testing.T) {
	f := newFixture(t)
	f.create(Session{ID: "s"}, "")
	f.sql(`INSERT INTO messages (session_id, timestamp, role, content, tool_calls, tool_call_id) VALUES
		('s', 1, 'session_meta', NULL, NULL, NULL), ('s', 1, 'user', ?, 'not JSON', NULL),
		('s', 1, 'assistant', NULL, '[{"name": "todo", "arguments": {"a": 1}}]', NULL), ('s', 1, 'tool', '{}', NULL, 'c9')`,
		partsPrefix+`[{"type":"text","text":"see"},{"type":"image_url","image_url":{"url":"data:image/png;base64,QQ=="}}]`)
	at := time.UnixMicro(1e6)
	want := []*llm.Message{
		{Role: llm.User, Time: at, Text: "see", Images: []llm.Image{{MIME: "image/png", Base64: "QQ=="}}},
		{Role: llm.Assistant, Time: at, ToolCalls: []llm.ToolCall{{ID: "c9", Name: "todo", Arguments: `{"a": 1}`}}},
		{Role: llm.Tool, Time: at, Text: "{}", ToolCallID: "c9", ToolName: "todo"},
	}
	if got := f.history("s"); !reflect.DeepEqual(got, want) {
		t.Errorf("got %s", must(json.Marshal(got)))
	}
}

func TestAppendCountsAndReopens(t *testing.T) {
	f := newFixture(t)
	f.create(Session{ID: "s"}, "u0")
	f.sql("UPDATE sessions SET ended_at = 1, end_reason = 'cli_close'")
	usage := llm.Usage{Input: 1, Output: 2, CacheRead: 3, CacheWrite: 4, Reasoning: 5, CostUSD: new(0.25)}
	must(f.Append(t.Context(), "s", Stale, &usage, everyKindOfMessage()...))
	must(f.Append(t.Context(), "s", Stale, &usage))
	head := must(f.Append(t.Context(), "s", f.head("s"), nil, talk("u1")...))
	f.create(Session{ID: "busy"}, strings.Repeat("u ", 100))
	want := llm.Usage{Input: 2, Output: 4, CacheRead: 6, CacheWrite: 8, Reasoning: 10, CostUSD: new(0.5)}
	if got := must(f.Get(t.Context(), "s")).Usage; !reflect.DeepEqual(got, want) || must(f.CurrentHead(t.Context(), "s")) != head {
		t.Errorf("got %+v and head %d", got, head)
	}
	f.expectQuery("SELECT concat_ws(' ', message_count, tool_call_count, api_call_count, ended_at, end_reason) FROM sessions WHERE id = 's'", "9 1 2")
}

func (f fixture) rewind(position int, want string) {
	f.t.Helper()
	if got := words(must(f.Rewind(f.t.Context(), "s", position))); got != want {
		f.t.Errorf("removed %q, want %q", got, want)
	}
}

func TestRewindOnlySetsFlags(t *testing.T) {
	f := newFixture(t)
	f.create(Session{ID: "s"}, "u0 a0 S-typed a1 u2 a2")
	if _, err := f.Rewind(t.Context(), "s", 4); err == nil {
		t.Error("went back to a turn that never was")
	}
	f.rewind(3, "")
	f.rewind(2, "u2 a2")
	f.expect("u0 a0 S-typed a1", "u0 a0 S-typed a1")
	f.rewind(0, "u0 a0 S-typed a1")
	f.expect("", "")
	f.expectQuery("SELECT count(*) || ' ' || rewind_count FROM messages, sessions", "6 2")
}

func TestRewindPastCompactionsBringsOriginalsBack(t *testing.T) {
	for name, compact := range map[string]func(f fixture, parent, child, words string){
		"in place": func(f fixture, _, _, words string) { f.compact("s", words) },
		"chained":  func(f fixture, parent, child, words string) { f.continueAs(parent, Session{ID: child}, words) },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.create(Session{ID: "s"}, "u0 a0 u1 a1 u2 a2")
			compact(f, "s", "s2", "u0 a0 S1 u2 a2")
			f.add("s", "u3 a3 u4 a4")
			compact(f, "s2", "s3", "u0 a0 S2 a4")
			f.add("s", "u5 a5 u6 a6")
			f.expect("u0 a0 S2 a4 u5 a5 u6 a6", "u0 a0 u1 a1 u2 a2 u3 a3 u4 a4 u5 a5 u6 a6")
			f.rewind(6, "u6 a6")
			f.expect("u0 a0 S2 a4 u5 a5", "u0 a0 u1 a1 u2 a2 u3 a3 u4 a4 u5 a5")
			f.rewind(4, "u4 a4 u5 a5")
			f.expect("u0 a0 S1 u2 a2 u3 a3", "u0 a0 u1 a1 u2 a2 u3 a3")
			f.rewind(2, "u2 a2 u3 a3")
			f.add("s", "u7")
			f.expect("u0 a0 u1 a1 u7", "u0 a0 u1 a1 u7")
		})
	}
}

func TestTranscriptKnowsCopiesThatCompactionAltered(t *testing.T) {
	f := newFixture(t)
	call := func(text, arguments string) *llm.Message {
		return &llm.Message{Role: llm.Assistant, Text: text, ToolCalls: []llm.ToolCall{{ID: "c", Name: "todo", Arguments: arguments}}}
	}
	result := func(text string) *llm.Message { return &llm.Message{Role: llm.Tool, ToolCallID: "c", Text: text} }
	f.create(Session{ID: "s"}, "u0 a0 u1")
	must(f.Append(t.Context(), "s", Stale, nil, call("a1", `{"long":1}`), result("long"), talk("u2")[0]))
	f.compact("s", "")
	must(f.Append(t.Context(), "s", Stale, nil, call(mergedSummaryPrefix+"] a1", "{}"), result("short"),
		&llm.Message{Role: llm.User, Text: "u2\n\n" + taskListPrefix + "]"}))
	f.add("s", "a2")
	if got := words(must(f.Transcript(t.Context(), "s"))); got != "u0 a0 u1 a1 long u2 a2" {
		t.Errorf("got %q", got)
	}
}

func FuzzStoredColumns(f *testing.F) {
	f.Add(`[{"id":"a","function":{"name":"b","arguments":"{}"},"text":"c"}]`)
	f.Fuzz(func(t *testing.T, column string) {
		decodeContent(partsPrefix + column)
		calls := decodeToolCalls([]byte(column))
		if again := decodeToolCalls([]byte(must(encodeToolCalls(calls)))); len(again) != len(calls) {
			t.Errorf("%v came back as %v", calls, again)
		}
	})
}

func BenchmarkAppend(b *testing.B) {
	f := newFixture(b)
	f.create(Session{ID: "s"}, "u0")
	m := &llm.Message{Role: llm.Assistant, Text: strings.Repeat("A few words of a reply. ", 8)}
	for b.Loop() {
		must(f.Append(b.Context(), "s", Stale, &llm.Usage{Input: 1}, m))
	}
}

func BenchmarkCurrentHead(b *testing.B) {
	f := newFixture(b)
	f.create(Session{ID: "s"}, strings.Repeat("u a ", 500))
	for b.Loop() {
		must(f.CurrentHead(b.Context(), "s"))
	}
}
