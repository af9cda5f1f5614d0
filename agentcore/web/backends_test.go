package web

import (
	"strings"
	"testing"

	"hermes-acp/agentcore/config"
)

func TestChooseBackend(t *testing.T) {
	for _, b := range backends {
		t.Setenv(b.urlVariable, "")
		if b.keyVariable != "" {
			t.Setenv(b.keyVariable, "")
		}
	}
	for _, c := range []struct{ settings, variables, want string }{
		{"", "", ""},
		{"", "EXA_BASE_URL", ""},
		{"", "SEARXNG_URL", "searxng"},
		{"", "FIRECRAWL_API_URL", "firecrawl"},
		{"", "SEARXNG_URL EXA_API_KEY", "exa"},
		{"backend: searxng", "SEARXNG_URL TAVILY_API_KEY", "searxng"},
		{"backend: exa, search_backend: Parallel", "EXA_API_KEY PARALLEL_API_KEY", "parallel"},
		{"backend: tavily", "EXA_API_KEY", "tavily"},
		{"backend: exa", "TAVILY_API_KEY", ""},
		{"backend: nous", "TAVILY_API_KEY", ""},
	} {
		env := map[string]string{}
		for name := range strings.FieldsSeq(c.variables) {
			env[name] = "set"
		}
		cfg, err := config.Parse(config.Home{}, "web: {"+c.settings+"}", env)
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		if b := chooseBackend(cfg); b != nil {
			got = b.name
		}
		if got != c.want {
			t.Errorf("%+v chose %q", c, got)
		}
	}
}
