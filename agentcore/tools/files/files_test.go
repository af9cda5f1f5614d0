package files

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/tools"
	"hermes-acp/agentcore/workspace"
)

func newToolset(t testing.TB) *toolset {
	home := t.TempDir()
	cfg, err := config.Parse(config.Home{Dir: home, Root: home}, "", nil)
	if err != nil {
		t.Fatal(err)
	}
	return &toolset{workspace.New([]string{t.TempDir()}, nil), func() *config.Config { return cfg }, newSeen()}
}

func TestCardsNeverShowHalfAPath(t *testing.T) {
	set := newToolset(t)
	for _, c := range []struct {
		tool             tools.Tool
		arguments, title string
	}{
		{set.readTool(), `{"path":"name.go","offset":7}`, "Read name.go from line 7"},
		{set.writeTool(), `{"path":"name.go","content":"a\nb\n"}`, "Write name.go"},
		{set.patchTool(), `{"mode":"replace","path":"name.go","old_string":"a","new_string":"b"}`, "Edit name.go"},
		{set.patchTool(), `{"mode":"patch","patch":"*** Begin Patch\n*** Add File: name.go\n+a\n*** End Patch"}`, "Create name.go"},
		{set.patchTool(), `{"mode":"patch","patch":"*** Move File: name.go -> b.go\n"}`, "Move name.go to b.go"},
	} {
		for end := range len(c.arguments) {
			for _, location := range c.tool.Describe(tools.ParseDraft(c.arguments[:end])).Locations {
				if location.Path != set.workspace.Abs("name.go") {
					t.Errorf("%s shows %s", c.arguments[:end], location.Path)
				}
			}
		}
		if card := c.tool.Describe(tools.ParseDraft(c.arguments)); card.Title != c.title || len(card.Locations) != 1 {
			t.Errorf("%s: got %+v, want the title %q", c.arguments, card, c.title)
		}
	}
}

func TestNumberLines(t *testing.T) {
	for _, c := range []struct {
		text                 string
		first, limit, budget int
		want                 []string
	}{
		{"a\n\nc", 1, 9, 99, []string{"1|a", "2|", "3|c"}},
		{"a\nb\nc\n", 2, 1, 99, []string{"2|b"}},
		{"a\nb\nc\n", 1, 9, 8, []string{"1|a", "2|b"}},
		{"a\n", 5, 9, 99, nil},
		{"a" + strings.Repeat("é", maxLineBytes), 1, 9, 1, []string{"1|a" + strings.Repeat("é", maxLineBytes/2-1) + cutMark}},
	} {
		if got := numberLines(c.text, c.first, c.limit, c.budget); !slices.Equal(got, c.want) {
			t.Errorf("%.20q from %d: got %q, want %q", c.text, c.first, got, c.want)
		}
	}
}

// BenchmarkLargeFile shows that cost grows in step with size.
func BenchmarkLargeFile(b *testing.B) {
	for _, megabytes := range []int{1, 10} {
		var text strings.Builder
		for i := 0; text.Len() < megabytes<<20; i++ {
			fmt.Fprintf(&text, "\tvalue%08d := compute(%d)\n", i, i)
		}
		set := newToolset(b)
		for _, c := range []struct {
			name      string
			tool      tools.Tool
			arguments string
		}{
			{"read", set.readTool(), `{"path":"f"}`},
			{"replace", set.patchTool(), `{"path":"f","old_string":"compute(9000)","new_string":"x"}`},
			{"patch", set.patchTool(), `{"patch":"*** Update File: f\n-value00009000 := compute(9000)\n+x"}`},
		} {
			b.Run(fmt.Sprintf("%s/%dMB", c.name, megabytes), func(b *testing.B) {
				for b.Loop() {
					b.StopTimer()
					if err := os.WriteFile(filepath.Join(set.workspace.Dir(), "f"), []byte(text.String()), 0o644); err != nil {
						b.Fatal(err)
					}
					b.StartTimer()
					action, err := c.tool.Prepare(b.Context(), json.RawMessage(c.arguments))
					if err == nil {
						_, err = action.Run(b.Context(), tools.Call{})
					}
					if err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
