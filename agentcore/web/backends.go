package web

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"hermes-acp/agentcore/config"
)

var (
	chosenBackend = config.Declare("web.backend", "", "The service behind web_search: searxng, exa, tavily, firecrawl or parallel. Empty means the one whose key is set.")
	chosenSearch  = config.Declare("web.search_backend", "", "The same, and it wins over `web.backend`.")
)

// backend is a search service.
type backend struct {
	name, keyVariable, urlVariable, defaultURL string
	// keyless services work without a key once they are chosen, and selfHosted
	// ones are detected by their address alone.
	keyless, selfHosted bool
	// keyHeader carries the bare key. Without one, the key is a bearer token.
	keyHeader  string
	path       string
	maxResults int
	// body is the JSON to post. Without one, the query goes in the address.
	body func(query string, limit int) map[string]any
}

// backends is in the order in which upstream detects them.
var backends = []backend{{
	name: "tavily", keyVariable: "TAVILY_API_KEY", urlVariable: "TAVILY_BASE_URL", defaultURL: "https://api.tavily.com",
	keyless: true, path: "search", maxResults: 20,
	body: func(query string, limit int) map[string]any {
		return map[string]any{"query": query, "max_results": limit}
	},
}, {
	name: "exa", keyVariable: "EXA_API_KEY", urlVariable: "EXA_BASE_URL", defaultURL: "https://api.exa.ai",
	keyHeader: "X-Api-Key", path: "search", maxResults: 100,
	body: func(query string, limit int) map[string]any {
		return map[string]any{"query": query, "numResults": limit, "contents": map[string]any{"highlights": true}}
	},
}, {
	name: "parallel", keyVariable: "PARALLEL_API_KEY", urlVariable: "PARALLEL_BASE_URL", defaultURL: "https://api.parallel.ai",
	keyHeader: "X-Api-Key", path: "v1/search", maxResults: 20,
	body: func(query string, limit int) map[string]any {
		return map[string]any{"search_queries": []string{query}, "objective": query, "advanced_settings": map[string]any{"max_results": limit}}
	},
}, {
	name: "firecrawl", keyVariable: "FIRECRAWL_API_KEY", urlVariable: "FIRECRAWL_API_URL", defaultURL: "https://api.firecrawl.dev",
	keyless: true, selfHosted: true, path: "v2/search", maxResults: 100,
	body: func(query string, limit int) map[string]any { return map[string]any{"query": query, "limit": limit} },
}, {
	name: "searxng", urlVariable: "SEARXNG_URL", selfHosted: true, path: "search", maxResults: 100,
}}

// chooseBackend returns nil if there is none. A choice is never replaced by
// another service, to which the user did not mean to send their queries.
func chooseBackend(cfg *config.Config) *backend {
	chosen := strings.ToLower(strings.TrimSpace(cmp.Or(chosenSearch.Get(cfg), chosenBackend.Get(cfg))))
	for i, b := range backends {
		ready := b.key(cfg) != "" || b.selfHosted && cfg.Env(b.urlVariable) != ""
		if chosen == "" && ready || chosen == b.name && (ready || b.keyless) {
			return &backends[i]
		}
	}
	return nil
}

func (b *backend) key(cfg *config.Config) string { return strings.TrimSpace(cfg.Env(b.keyVariable)) }

func (b *backend) request(cfg *config.Config, query string, limit int) (*http.Request, error) {
	base, err := parseURL(cmp.Or(cfg.Env(b.urlVariable), b.defaultURL))
	if err != nil {
		return nil, err
	}
	endpoint := base.JoinPath(b.path)
	if b.body == nil {
		endpoint.RawQuery = url.Values{"q": {query}, "format": {"json"}}.Encode()
		return http.NewRequest(http.MethodGet, endpoint.String(), nil)
	}
	body, _ := json.Marshal(b.body(query, min(limit, b.maxResults))) // strings and numbers
	request, err := http.NewRequest(http.MethodPost, endpoint.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	switch key := b.key(cfg); {
	case b.keyHeader != "":
		request.Header.Set(b.keyHeader, key)
	case key != "":
		request.Header.Set("Authorization", "Bearer "+key)
	case b.name == "tavily":
		request.Header.Set("X-Tavily-Access-Mode", "keyless")
	}
	return request, nil
}

// answer covers all five services, which differ only in where the list and the snippets are.
type answer struct {
	Results []found
	Data    struct{ Web []found }
	// Firecrawl can report a failure with status 200.
	Success *bool
}

type found struct {
	Title, URL, Content, Description string
	Highlights, Excerpts             []string
}

func (f found) snippet() string {
	return cmp.Or(f.Content, f.Description, strings.Join(append(f.Highlights, f.Excerpts...), " "))
}
