package e2e

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/coder/acp-go-sdk"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

const (
	webAllowPrivate = "security: {allow_private_urls: true}\n"
	webPNG          = "\x89PNG\r\n\x1a\npixels"
)

// webSite is a loopback server that keeps the text of its requests.
type webSite struct {
	*httptest.Server
	mu       sync.Mutex
	requests []string
}

func startWebSite(t *testing.T, handle http.HandlerFunc) *webSite {
	site := &webSite{}
	site.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		site.mu.Lock()
		site.requests = append(site.requests, fmt.Sprintln(r.Method, r.URL, r.Header, string(body)))
		site.mu.Unlock()
		if to := r.URL.Query().Get("to"); to != "" {
			http.Redirect(w, r, to, http.StatusFound)
		} else {
			handle(w, r)
		}
	}))
	t.Cleanup(site.Close)
	return site
}

func webPage(t *testing.T, body string) *webSite {
	return startWebSite(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) })
}

func (s *webSite) seen() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Join(s.requests, "")
}

func webExtract(urls ...string) scripted.Step {
	return scripted.Call("web_extract", map[string]any{"urls": urls})
}

var webSearch = scripted.Call("web_search", map[string]any{"query": "go & acp", "limit": 30})

func TestWebSearchSpeaksEachServicesAPI(t *testing.T) {
	const hit = `[{"title":"Blocked","url":"https://a.bad.example/"},{"title":"Found","url":"https://good.example/",%s}]`
	keys := []string{"TAVILY_API_KEY=key-tavily", "EXA_API_KEY=key-exa", "PARALLEL_API_KEY=key-parallel", "FIRECRAWL_API_KEY=key-firecrawl"}
	for name, c := range map[string]struct{ variable, list, snippet, line, key, body string }{
		"searxng":   {"SEARXNG_URL", `{"results":%s}`, `"content":"the gist"`, "GET /search?format=json&q=go+%26+acp ", "", ""},
		"tavily":    {"TAVILY_BASE_URL", `{"results":%s}`, `"content":"the gist"`, "POST /search ", "Authorization:[Bearer key-tavily]", `{"max_results":20,"query":"go \u0026 acp"}`},
		"exa":       {"EXA_BASE_URL", `{"results":%s}`, `"highlights":["the","gist"]`, "POST /search ", "X-Api-Key:[key-exa]", `{"contents":{"highlights":true},"numResults":30,"query":`},
		"parallel":  {"PARALLEL_BASE_URL", `{"results":%s}`, `"excerpts":["the gist"]`, "POST /v1/search ", "X-Api-Key:[key-parallel]", `{"advanced_settings":{"max_results":20},"objective":"go \u0026 acp","search_queries":["go`},
		"firecrawl": {"FIRECRAWL_API_URL", `{"success":true,"data":{"web":%s}}`, `"description":"the gist"`, "POST /v2/search ", "Authorization:[Bearer key-firecrawl]", `{"limit":30,"query":`},
	} {
		t.Run(name, func(t *testing.T) {
			service := webPage(t, fmt.Sprintf(c.list, fmt.Sprintf(hit, c.snippet)))
			e := acptest.Start(t, acptest.Env(keys...), acptest.Env(c.variable+"="+service.URL),
				acptest.Config("web: {backend: "+name+"}\nsecurity: {website_blocklist: {enabled: true, domains: [bad.example]}}"))
			e.NewSession().Prompt("Search", webSearch, scripted.Say("Done.")).WantStatuses("completed").WantApprovals(1)
			acptest.Equal(t, "the results", e.LastResult().Field("data"), `{"web":[{"title":"Found","url":"https://good.example/","description":"the gist","position":1}]}`)
			acptest.Contains(t, service.seen(), c.line, c.key, c.body)
			acptest.Lacks(t, strings.Replace(service.seen(), "key-"+name, "", 1), "key-")
		})
	}
}

func TestWebSearchKeepsItsKeyFromRedirectsAndErrors(t *testing.T) {
	other := webPage(t, "{}")
	service := startWebSite(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Location", other.URL)
		w.WriteHeader(http.StatusTemporaryRedirect)
		fmt.Fprint(w, "moved; you sent ", r.Header.Get("X-Api-Key"))
	})
	e := acptest.Start(t, acptest.Env("EXA_API_KEY=exa-1", "EXA_BASE_URL="+service.URL))
	e.NewSession().Prompt("Search", webSearch, scripted.Say("Done.")).WantStatuses("failed")
	acptest.Contains(t, e.LastResult(), "307", "you sent ***", "EXA_BASE_URL")
	acptest.Equal(t, "requests elsewhere", other.seen(), "")
}

func TestWebToolsRefusePrivateAddressesByDefault(t *testing.T) {
	site := webPage(t, "inside")
	e := acptest.Start(t)
	e.NewSession().Prompt("Read",
		scripted.Call("vision_analyze", map[string]any{"image_url": site.URL, "question": "?"}),
		webExtract(site.URL, strings.Replace(site.URL, "127.0.0.1", "localhost", 1), "file://"+e.Path("a")),
		scripted.Say("Done."),
	).WantStatuses("failed", "failed").WantApprovals(0)
	acptest.Contains(t, e.LastResult(), "127.0.0.1 is a private address", "localhost is a private address", "not an http")
	acptest.Equal(t, "requests", site.seen(), "")
	acptest.Equal(t, "web_search on offer without a service", slices.Contains(e.LastRequest().Tools, "web_search"), false)
}

func TestWebExtractAsksForEveryHostAlsoAfterARedirect(t *testing.T) {
	first, second := webPage(t, "<html><title>One</title><h1>First</h1>"), webPage(t, "second page")
	e := acptest.Start(t, acptest.Config("security: {allow_private_urls: true, website_blocklist: {enabled: true, domains: [localhost]}}"))
	session := e.NewSession()
	e.Answer(acptest.AllowSession, acptest.Deny)
	turn := session.Prompt("Read", webExtract(first.URL+"?to=/a", first.URL+"?to="+second.URL), scripted.Say("Done.")).WantApprovals(2)
	acptest.Equal(t, "the second question", turn.Approvals()[1].Call.Title, "Go on to "+second.URL)
	acptest.Contains(t, e.LastResult(), `/a","title":"One","content":"# First"`, "It redirects to "+second.URL, "rejected")

	blocked := strings.Replace(second.URL, "127.0.0.1", "localhost", 1)
	session.Prompt("Again", webExtract(first.URL+"?to="+blocked, first.URL+"?to=file:///a"), scripted.Say("Done.")).WantApprovals(0).WantStatuses("failed")
	acptest.Contains(t, e.LastResult(), "blocklist", "not an http")
	acptest.Equal(t, "requests to the second host", second.seen(), "")

	e.Answer(acptest.AllowOnce)
	session.Prompt("Both", webExtract(first.URL, second.URL, second.URL+"/b"), scripted.Say("Done.")).WantApprovals(1)
	acptest.Contains(t, e.LastResult(), "second page")
}

func TestWebExtractBoundsEndlessPagesLoopsAndHangs(t *testing.T) {
	site := startWebSite(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case "/hang":
			<-r.Context().Done()
		case "/endless":
			for r.Context().Err() == nil {
				fmt.Fprint(w, strings.Repeat("é word ", 1000))
			}
		default:
			http.NotFound(w, r)
		}
	})
	e := acptest.Start(t, acptest.Config(webAllowPrivate+"web: {extract_char_limit: 20}"))
	session := e.NewSession()
	e.Model.ScriptAside(scripted.Say("Many words."), scripted.Fail(400, "no summary today"))
	session.Prompt("Read", webExtract(site.URL+"/endless", site.URL+"/loop", site.URL+"/missing"), scripted.Say("Done."))
	acptest.Contains(t, e.LastResult(), `"content":"Many words."`, "a summary", "first 5 MB", "more than 10 times", "404 Not Found")
	acptest.Contains(t, e.Model.Asides()[0].Last().Text, "é word é word")

	session.Prompt("Read", webExtract(site.URL+"/endless"), scripted.Say("Done."))
	acptest.Contains(t, e.LastResult(), `"content":"é word é word é word"`, "no summary today")
	session.Prompt("Read", scripted.Call("web_extract", map[string]any{"urls": []string{site.URL + "/endless"}, "char_limit": 6}), scripted.Say("Done."))
	acptest.Contains(t, e.LastResult(), `"content":"é word"`, "first 6 characters")

	turn := session.Start("Read", webExtract(site.URL+"/hang"))
	turn.Await("the request", func() bool { return strings.Contains(site.seen(), "/hang") })
	session.Cancel()
	turn.WantStop(acp.StopReasonCancelled)
}

func TestVisionAnalyzeTakesPathsAndAddresses(t *testing.T) {
	site := webPage(t, webPNG)
	e := acptest.Start(t, acptest.Config(webAllowPrivate), acptest.Files{"shot.png": webPNG, ".env": webPNG, "notes.png": "text"})
	e.Symlink(".env", "link.png")
	look := func(image string) scripted.Step {
		return scripted.Call("vision_analyze", map[string]any{"image_url": image, "question": "Which colour?"})
	}
	e.Model.ScriptAside(scripted.Say("Red."), scripted.Say("Blue."))
	e.NewSession().Prompt("Look", look("shot.png"), look(".env"), look("link.png"), look("notes.png"), look(site.URL), scripted.Say("Done.")).
		WantStatuses("completed", "failed", "failed", "failed", "completed").WantApprovals(1)
	results := e.LastRequest().Results()
	for i, want := range []string{"Red.", "cannot be read", "cannot be read", "not a PNG", "Blue."} {
		acptest.Contains(t, results[i], want)
	}
	asked := e.Model.Asides()[0].Last()
	acptest.Equal(t, "the question", asked.Text, "Which colour?")
	acptest.Equal(t, "the image", asked.Images, []string{"data:image/png;base64," + base64.StdEncoding.EncodeToString([]byte(webPNG))})
}

func TestBrowserToolsLoadOnDemandAndOnlyWithABrowser(t *testing.T) {
	load := scripted.Call("load_toolset", map[string]any{"name": "browser"})
	offered := func(r scripted.Request) int { return strings.Count(strings.Join(r.Tools, " "), "browser_") }
	// This program is no browser, and leaves at the first flag that it does not know.
	e := acptest.Start(t, acptest.Config(fmt.Sprintf("%sbrowser: {executable_path: %q}", webAllowPrivate, acptest.Binary(t))))
	session := e.NewSession()
	session.Prompt("Browse", load, scripted.Call("browser_snapshot", map[string]any{}), scripted.Say("Done.")).WantStatuses("completed", "failed")
	acptest.Equal(t, "browser tools before and after", []int{offered(e.Model.Requests()[0]), offered(e.LastRequest())}, []int{0, 12})
	acptest.Contains(t, e.LastResult(), "browser_navigate first")
	session.Prompt("/browser connect " + webPage(t, "no browser").URL).WantText("no browser answers")
}

func TestWebSearchKeysAreWithheldFromCommands(t *testing.T) {
	acptest.Need(t, "env")
	e := acptest.Start(t, acptest.Env("EXA_API_KEY=a", "TAVILY_API_KEY=b", "FIRECRAWL_API_KEY=c", "PARALLEL_API_KEY=d", "PLAIN=e"))
	e.NewSession().Prompt("Run", scripted.Run("env"), scripted.Say("Done."))
	acptest.Contains(t, e.LastResult(), "PLAIN=e")
	acptest.Lacks(t, e.LastResult(), "_API_KEY")
}
