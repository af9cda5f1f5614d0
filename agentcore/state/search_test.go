package state

import (
	"strings"
	"testing"

	"hermes-acp/agentcore/llm"
)

func (f fixture) found(q SearchQuery) string {
	var ids []string
	for _, hit := range must(f.Search(f.t.Context(), q)) {
		ids = append(ids, hit.ID)
	}
	return strings.Join(ids, " ")
}

func (f fixture) say(s Session, role llm.Role, text string) {
	must(f.Create(f.t.Context(), s, &llm.Message{Role: role, Text: text}))
}

// rebuildIndexes replaces the inline indexes, as upstream's later layouts do.
func (f fixture) rebuildIndexes(script string) {
	for _, index := range []string{"messages_fts", "messages_fts_trigram"} {
		f.sql("DROP TABLE " + index + "; DROP TRIGGER " + index + "_insert; DROP TRIGGER " + index + "_update; DROP TRIGGER " + index + "_delete")
	}
	f.sql(script + `; INSERT INTO messages_fts(messages_fts) VALUES ('rebuild'); INSERT INTO messages_fts_trigram(messages_fts_trigram) VALUES ('rebuild')`)
}

func TestSearchInEveryLayout(t *testing.T) {
	const noToolRows = `CREATE VIEW messages_fts_trigram_src AS SELECT id, content, tool_name, tool_calls FROM messages WHERE role != 'tool';`
	for name, layout := range map[string]string{
		"inline": "",
		"external": noToolRows + `CREATE VIRTUAL TABLE messages_fts USING fts5(content, tool_name, tool_calls, content='messages', content_rowid='id');
			CREATE VIRTUAL TABLE messages_fts_trigram USING fts5(content, tool_name, tool_calls, content='messages_fts_trigram_src', content_rowid='id', tokenize='trigram')`,
		"views": noToolRows + `CREATE VIEW messages_fts_src AS SELECT id, substr(content, 1, 8192) AS content, tool_name, tool_calls FROM messages;
			CREATE VIRTUAL TABLE messages_fts USING fts5(content, tool_name, tool_calls, content='messages_fts_src', content_rowid='id');
			CREATE VIRTUAL TABLE messages_fts_trigram USING fts5(content, tool_name, content='messages_fts_trigram_src', content_rowid='id', tokenize='trigram')`,
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.say(Session{ID: "titled", Title: "Docker notes"}, llm.User, "nothing")
			f.say(Session{ID: "a", Cwd: "/a"}, llm.User, "Fix foo-bar in Docker's parseConfig")
			f.say(Session{ID: "b"}, llm.Assistant, "docker compose 去日本")
			f.say(Session{ID: "cron", Source: "cron"}, llm.User, "docker 数据库迁移")
			f.say(Session{ID: "sub", Source: "subagent"}, llm.User, "docker")
			f.say(Session{ID: "result"}, llm.Tool, "docker 工具结果")
			f.create(Session{ID: "s"}, "uarchived a0")
			f.compact("s", "S a0 urewound")
			must(f.Rewind(t.Context(), "s", 1))
			if layout != "" {
				f.rebuildIndexes(layout)
			}
			for text, want := range map[string]string{
				"docker": "titled b a cron", "foo-bar": "a", `"docker compose"`: "b", "comp*": "b", "fix OR compose": "b a",
				"NOT compose docker": "titled a cron", "seConf": "a", "日本": "b", "库迁移": "cron", "迁 docker": "cron",
				"uarchived": "s", "urewound": "", `(" %`: "", "NOT": "", "%": "",
			} {
				if got := f.found(SearchQuery{Text: text}); got != want {
					t.Errorf("%s: found %q, want %q", text, got, want)
				}
			}
			for want, q := range map[string]SearchQuery{
				"a": {Text: "docker", Cwd: "/a"}, "result": {Text: "工具结果", Roles: []llm.Role{llm.Tool}},
				"cron b": {Text: "docker", Sort: Newest, Limit: 2}, "a b cron": {Text: "docker", Sort: Oldest, Except: "titled"},
			} {
				if got := f.found(q); got != want {
					t.Errorf("%+v: found %q, want %q", q, got, want)
				}
			}
			if got := must(f.Search(t.Context(), SearchQuery{Text: "PARSEconfig"}))[0].Snippet; got != "Fix foo-bar in Docker's >>>parseConfig<<<" {
				t.Errorf("the snippet is %q", got)
			}
		})
	}
}

func FuzzSearch(f *testing.F) {
	for _, seed := range []string{`a "b c" NOT d OR e*`, `NEAR( ^ col: - {`, "日 \x00 \xff İ", `"" * NOT NOT`} {
		f.Add(seed)
	}
	db := newFixture(f)
	db.say(Session{ID: "s"}, llm.User, "a b c İ 日本")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := db.Search(t.Context(), SearchQuery{Text: text}); err != nil && !strings.HasPrefix(err.Error(), "a search has at most") {
			t.Fatal(err)
		}
	})
}
