package state

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// BenchmarkBigHome measures a home of 10,000 sessions, 500,000 messages and 500
// skills. It makes one in $BIG_HOME, which takes minutes, unless it is there:
//
//	BIG_HOME=/tmp/bighome go test ./agentcore/state -run '^$' -bench BigHome -timeout 1h
func BenchmarkBigHome(b *testing.B) {
	dir := os.Getenv("BIG_HOME")
	if dir == "" {
		b.Skip("set BIG_HOME to a folder with 1 GB free")
	}
	f, ctx := openFixture(b, dir), b.Context()
	if _, err := f.Get(ctx, "long"); err != nil {
		f.fillBigHome(dir)
	}
	measure := func(name string, work func() int) {
		b.Run(name, func(b *testing.B) {
			found := 0
			for b.Loop() {
				found = work()
			}
			b.ReportMetric(float64(found), "found")
		})
	}
	for name, q := range map[string]Query{"all": {}, "folder": {Cwd: "/projects/7"}} {
		measure("list/"+name, func() int {
			page, _, err := f.List(ctx, q)
			return len(must(page, err))
		})
	}
	for name, text := range map[string]string{
		"common": bigWord(0), "rare": bigWord(19000), "two": bigWord(3) + " " + bigWord(40), "absent": "nowhere",
		"cjk": "数据库迁移", "cjk-short": "迁移", "cjk-short-absent": "日本",
	} {
		measure("search/"+name, func() int { return len(must(f.Search(ctx, SearchQuery{Text: text}))) })
	}
	measure("load", func() int { return len(must(f.Load(ctx, "long")).Transcript) })
}

func bigWord(rank int) (word string) {
	for n := rank + 100; n > 0; n /= 100 {
		word += string("bcdfghjklmnprstvwxyz"[n%20]) + string("aeiou"[n%100/20])
	}
	return word
}

func (f fixture) fillBigHome(dir string) {
	random := rand.New(rand.NewPCG(1, 2))
	ranks := rand.NewZipf(random, 1.1, 1, 20000)
	sentence := func() string {
		var text strings.Builder
		for range 5 + random.IntN(30) {
			text.WriteString(bigWord(int(ranks.Uint64())) + " ")
		}
		if random.IntN(200) == 0 {
			text.WriteString("请检查数据库迁移的脚本")
		}
		return text.String()
	}
	for i := range 500 {
		skill := filepath.Join(dir, "skills", fmt.Sprint("group-", i%20), fmt.Sprint("skill-", i))
		must(0, os.MkdirAll(skill, 0o700))
		must(0, os.WriteFile(filepath.Join(skill, "SKILL.md"), fmt.Appendf(nil, "---\nname: skill-%d\ndescription: %s\n---\n%s\n", i, sentence(), sentence()), 0o600))
	}
	var rows [][]any
	for i := range 10000 {
		id, count, start := fmt.Sprintf("%016x-%016x", random.Uint64(), random.Uint64()), 50, 1.7e9+6000*i
		if i == 9999 {
			id, count = "long", 5000
		}
		for n := range count {
			rows = append(rows, []any{id, []string{"user", "assistant"}[n%2], start + n, sentence(), fmt.Sprint("/projects/", i%40)})
		}
		if i%200 == 199 {
			f.insertBig(string(must(json.Marshal(rows))))
			rows = nil
		}
	}
}

func (f fixture) insertBig(rows string) {
	f.sql(`INSERT INTO sessions (id, source, title, started_at, message_count, cwd, model_config)
		SELECT value->>0, 'acp', 'Work on ' || (value->>0), min(value->>2), count(*), value->>4, json_object('cwd', value->>4)
		FROM json_each(?) GROUP BY 1 ORDER BY 4`, rows)
	f.sql(`INSERT INTO messages (session_id, role, timestamp, content) SELECT value->>0, value->>1, value->>2, value->>3 FROM json_each(?)`, rows)
}
