//go:build journey && linux

package journeys

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/coder/acp-go-sdk"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

const browserAllowPrivate = "security: {allow_private_urls: true}"

const browserShop = `<!doctype html><title>Shop</title><h1>Order</h1><p>Fresh every day.</p>
<form action="/thanks"><label>Name <input name="name" value="old"></label>
<label>Size <select name="size"><option>Small<option>Large</select></label></form>
<button onclick="this.textContent = 'Hello ' + prompt('Who?')">Greet</button>
<a href="/thanks" target="_blank">Aside</a> <img src="/logo.png" alt="Logo">
<iframe srcdoc="<button onclick='this.textContent = 42'>Inner</button>"></iframe>
<div style="height: 3000px"></div><a href="/thanks?far">Far</a>
<script>console.warn("low", 3); missing()</script>`

// browserSite serves one page, redirects ?to=, and counts its requests.
func browserSite(t *testing.T, page string) (address string, requests *atomic.Int32) {
	requests = &atomic.Int32{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if to := r.URL.Query().Get("to"); to != "" {
			http.Redirect(w, r, to, http.StatusFound)
		} else if r.URL.Path == "/thanks" {
			fmt.Fprintf(w, "<h1>Thanks %s %s</h1>", r.FormValue("name"), r.FormValue("size"))
		} else {
			fmt.Fprint(w, page)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, requests
}

// browserUser calls one browser tool a turn, and remembers the last snapshot.
type browserUser struct {
	*acptest.Editor
	t                *testing.T
	session          *acptest.Session
	turn             *acptest.Turn
	config, snapshot string
}

func startBrowserUser(t *testing.T, options ...acptest.Option) *browserUser {
	e := acptest.Start(t, append([]acptest.Option{acptest.Config(browserAllowPrivate)}, options...)...)
	return &browserUser{Editor: e, t: t, session: e.NewSession(), config: e.Read(filepath.Join(e.Home, "config.yaml"))}
}

func (u *browserUser) do(name string, pairs ...any) scripted.Result {
	u.t.Helper()
	args := map[string]any{}
	for i := 0; i < len(pairs); i += 2 {
		args[pairs[i].(string)] = pairs[i+1]
	}
	u.turn = u.session.Prompt("Go on", scripted.Call("browser_"+name, args), scripted.Say("Done."))
	result := u.LastResult()
	u.t.Logf("%s: %s", name, result)
	if snapshot := result.Field("snapshot"); snapshot != "" {
		u.snapshot = snapshot
	}
	return result
}

// setSecurity replaces the settings that the user started with.
func (u *browserUser) setSecurity(yaml string) {
	u.WriteConfig(strings.Replace(u.config, browserAllowPrivate, yaml, 1))
}

func (u *browserUser) ref(name string) string {
	u.t.Helper()
	match := regexp.MustCompile(`"` + name + `".*\[ref=(e\d+)\]`).FindStringSubmatch(u.snapshot)
	if match == nil {
		u.t.Fatalf("%q is not in the snapshot:\n%s", name, u.snapshot)
	}
	return match[1]
}

func TestBrowserFillsAFormAndReadsThePage(t *testing.T) {
	shop, _ := browserSite(t, browserShop)
	u := startBrowserUser(t)
	acptest.Equal(t, "the title", u.do("navigate", "url", shop).Field("title"), "Shop")
	acptest.Lacks(t, u.snapshot, "Fresh every day")
	acptest.Contains(t, u.do("snapshot", "full", true).Field("snapshot"), `text "Fresh every day."`, `heading "Order"`, `textbox "Name" = "old"`)
	acptest.Contains(t, u.do("console", "clear", true), "low 3", "missing is not defined")
	acptest.Equal(t, "messages after clearing", u.do("console").Field("total_messages"), "0")
	acptest.Contains(t, u.do("get_images"), shop+"/logo.png", "Logo")
	acptest.Contains(t, u.do("click", "ref", u.ref("Inner")).Field("snapshot"), `button "42"`)

	acptest.Contains(t, u.do("click", "ref", u.ref("Greet")).Field("dialog"), "prompt", "Who?")
	acptest.Contains(t, u.do("press", "key", "Tab"), "Not done", "browser_dialog")
	acptest.Contains(t, u.do("dialog", "action", "accept", "prompt_text", "Ada"), "Hello Ada")

	u.Model.ScriptAside(scripted.Say("A form."))
	acptest.Equal(t, "the analysis", u.do("vision", "question", "What is it?", "annotate", true).Field("analysis"), "A form.")
	shot, _ := base64.StdEncoding.DecodeString(strings.TrimPrefix(u.Model.Asides()[0].Last().Images[0], "data:image/png;base64,"))
	if size, err := png.DecodeConfig(bytes.NewReader(shot)); err != nil || size.Width < 1000 {
		t.Errorf("the screenshot is %+v: %v", size, err)
	}
	acptest.Equal(t, "labels left", u.do("console", "expression", "document.querySelectorAll('hermes-labels').length").Field("result"), "0")
	acptest.Lacks(t, u.do("scroll", "direction", "down"), `"scroll_top":0`, "error")
	acptest.Contains(t, u.do("cdp", "method", "Page.getLayoutMetrics"), "cssContentSize")

	acptest.Contains(t, u.do("click", "ref", u.ref("Aside")), "Thanks")
	acptest.Contains(t, u.do("back"), "Hello Ada")
	acptest.Contains(t, u.do("click", "ref", u.ref("Far")), "/thanks?far")
	acptest.Equal(t, "the title", u.do("back").Field("title"), "Shop")

	name := u.ref("Name")
	acptest.Contains(t, u.do("type", "ref", u.ref("Size"), "text", "Large").Field("snapshot"), `"Size" = "Large"`)
	acptest.Lacks(t, u.do("type", "ref", name, "text", ""), "old", "error")
	u.do("type", "ref", "@"+name, "text", "Zo")
	u.do("press", "key", "ë")
	acptest.Contains(t, u.do("press", "key", "Enter"), "Thanks Zoë Large")
	acptest.Contains(t, u.do("click", "ref", name), "has no element")
}

func TestBrowserAsksBeforeEveryWayToANewHost(t *testing.T) {
	other, requests := browserSite(t, "<h1>Elsewhere</h1>")
	home, _ := browserSite(t, fmt.Sprintf(`<a href="%[1]s">Link</a> <a href="/?to=%[1]s">Redirect</a> <a href="%[1]s" target="_blank">Tab</a>
		<button onclick="window.open('%[1]s')">Popup</button>`, other))
	u := startBrowserUser(t)
	u.do("navigate", "url", home)
	u.turn.WantApprovals(1)
	for _, name := range []string{"Link", "Redirect", "Tab", "Popup"} {
		u.Answer(acptest.AllowOnce, acptest.Deny)
		acptest.Contains(t, u.do("click", "ref", u.ref(name)), "rejected", `"url":"`+home+`/"`)
		acptest.Contains(t, u.turn.WantApprovals(2).Approvals()[0].Call.Text, `click `, `"`+name+`"`)
		acptest.Equal(t, "the question", u.turn.Approvals()[1].Call.Title, "Go on to "+other+"/")
	}
	u.Answer(acptest.AllowOnce, acptest.Deny)
	acptest.Contains(t, u.do("navigate", "url", home+"?to="+other).Field("error"), "rejected")

	between, tried := make(chan struct{}), make(chan struct{})
	gate := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/tried" {
			close(tried)
		}
		<-between
	}))
	defer gate.Close()
	u.do("console", "expression", fmt.Sprintf(`void fetch("%[1]s", {mode: "no-cors"}).then(() => {
		navigation.addEventListener("navigateerror", () => fetch("%[1]s/tried", {mode: "no-cors"}));
		location = "%[2]s";
	})`, gate.URL, other))
	close(between)
	acptest.Await(t, "the page's own attempt", func() bool { return acptest.Closed(tried) })
	acptest.Contains(t, u.do("snapshot"), "by itself")
	acptest.Equal(t, "requests to the other host", requests.Load(), 0)

	u.Answer(acptest.AllowOnce, acptest.AllowOnce)
	acptest.Contains(t, u.do("click", "ref", u.ref("Tab")), "Elsewhere")
	u.turn.WantApprovals(2)
}

func TestBrowserPagesObeyTheGuard(t *testing.T) {
	other, requests := browserSite(t, "inside")
	blocked := strings.Replace(other, "127.0.0.1", "localhost", 1)
	const reach = `Promise.allSettled([fetch("%[1]s", {mode: "no-cors"}), fetch("%[1]s".replace("http", "https"), {mode: "no-cors"}),
		new Promise(end => new WebSocket("%[1]s".replace("http", "ws")).onclose = end),
		new Promise(end => new Worker(URL.createObjectURL(new Blob(['fetch("%[1]s", {mode: "no-cors"}).finally(() => postMessage(0))']))).onmessage = end)])`
	home, _ := browserSite(t, fmt.Sprintf(`<h1>Home</h1><img src="%[1]s"><iframe src="%[1]s"></iframe><script src="/?to=%[1]s"></script>`, blocked))
	u := startBrowserUser(t, acptest.Files{"secret.txt": "on disk"})
	u.setSecurity("security: {allow_private_urls: true, website_blocklist: {enabled: true, domains: [localhost]}}")
	acptest.Contains(t, u.do("navigate", "url", home).Field("failed_requests"), "blocklist")
	acptest.Contains(t, u.do("console", "expression", fmt.Sprintf(reach, blocked)), "blocklist")

	file := "file://" + u.Path("secret.txt")
	acptest.Contains(t, u.do("navigate", "url", file), "not an http")
	acptest.Contains(t, u.do("cdp", "method", "Page.navigate", "params", map[string]any{"url": file}), "Refused")
	acptest.Contains(t, u.do("cdp", "method", "Fetch.disable"), "Refused")
	u.do("console", "expression", fmt.Sprintf("location = %q", file))
	acptest.Contains(t, u.do("snapshot", "full", true), "Home")

	u.setSecurity("")
	acptest.Contains(t, u.do("console", "expression", fmt.Sprintf(reach, other)), "private address")
	acptest.Contains(t, u.do("navigate", "url", other), "private address")
	acptest.Equal(t, "requests that got through", requests.Load(), 0)

	u.setSecurity(browserAllowPrivate)
	u.do("console", "expression", fmt.Sprintf(reach, other))
	acptest.Equal(t, "requests once allowed", requests.Load(), 3)
}

func TestBrowserOnlyLooksInPlanModeAndOutlivesAHungPage(t *testing.T) {
	shop, _ := browserSite(t, browserShop)
	u := startBrowserUser(t, acptest.Env("TMPDIR="+t.TempDir())) // too long a path for Chromium's socket
	u.session.SetMode("plan")
	u.do("navigate", "url", shop)
	for _, call := range [][]any{
		{"click", "ref", u.ref("Greet")}, {"type", "ref", u.ref("Name"), "text", "a"}, {"press", "key", "Enter"},
		{"console", "expression", "1"}, {"cdp", "method", "Page.reload"}, {"dialog", "action", "accept"},
	} {
		acptest.Contains(t, u.do(call[0].(string), call[1:]...), "Plan mode")
	}
	u.session.SetMode("dont_ask")
	hang := map[string]any{"expression": "for (;;);"}
	acptest.Contains(t, u.do("cdp", "method", "Runtime.evaluate", "params", hang, "timeout", 1), "within 1s")
	acptest.Equal(t, "the title", u.do("navigate", "url", shop).Field("title"), "Shop")

	turn := u.session.Start("Hang", scripted.Call("browser_console", hang))
	turn.Await("the call to run", func() bool { return len(turn.Calls()) == 1 && turn.Call(0).Status == "in_progress" })
	u.session.Cancel()
	turn.WantStop(acp.StopReasonCancelled)
}

func TestBrowserHeadedSaysThatItNeedsADisplay(t *testing.T) {
	shop, _ := browserSite(t, browserShop)
	u := startBrowserUser(t)
	u.setSecurity(browserAllowPrivate + "\nbrowser: {headed: true}")
	acptest.Contains(t, u.do("navigate", "url", shop), "browser.headed", "DISPLAY")
}

// browserProcesses returns the processes whose profile is in dir.
func browserProcesses(dir string) (pids []int) {
	files, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, file := range files {
		if line, _ := os.ReadFile(file); bytes.Contains(line, []byte(dir)) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			pids = append(pids, pid)
		}
	}
	return pids
}

func TestBrowserEndsWithItsSessionAndLeavesNoProfile(t *testing.T) {
	shop, _ := browserSite(t, browserShop)
	for name, end := range map[string]func(*browserUser){
		"close": func(u *browserUser) { u.session.Close() },
		"kill":  func(u *browserUser) { u.Kill() },
	} {
		t.Run(name, func(t *testing.T) {
			temp, err := os.MkdirTemp("/tmp", "b")
			if err != nil {
				t.Fatal(err)
			}
			defer os.RemoveAll(temp)
			u := startBrowserUser(t, acptest.Env("TMPDIR="+temp))
			u.session.Prompt("/browser").WantText("not running")
			acptest.Equal(t, "the title", u.do("navigate", "url", shop).Field("title"), "Shop")
			u.session.Prompt("/browser status").WantText("is running")
			if len(browserProcesses(temp)) < 3 {
				t.Fatal("the browser's processes were not found")
			}
			end(u)
			acptest.Await(t, "the browser and its profile to go", func() bool {
				profiles, _ := filepath.Glob(filepath.Join(temp, "*"))
				return len(profiles)+len(browserProcesses(temp)) == 0
			})
		})
	}
}

func TestBrowserConnectsToTheUsersOwnAndLeavesItRunning(t *testing.T) {
	shop, _ := browserSite(t, browserShop)
	mine, _ := browserSite(t, "<title>Mine</title><script>document.cookie = 'login=1'</script>")
	profile := t.TempDir()
	own := exec.Command("chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--disable-features=AutofillServerCommunication",
		"--remote-debugging-port=0", "--user-data-dir="+profile, mine)
	if own.SysProcAttr = (&syscall.SysProcAttr{Setpgid: true}); os.Geteuid() == 0 {
		own.Args = append(own.Args, "--no-sandbox")
	}
	if err := own.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = syscall.Kill(-own.Process.Pid, syscall.SIGKILL)
		_ = own.Wait()
		acptest.Await(t, "the browser to go", func() bool { return len(browserProcesses(profile)) == 0 })
	})
	var port []string
	acptest.Await(t, "the browser's port", func() bool {
		text, _ := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
		port = strings.Fields(string(text))
		return len(port) == 2
	})
	// With no browser on the PATH, the tools exist only while one is connected.
	u := startBrowserUser(t, acptest.Env("PATH="+t.TempDir()))
	acptest.Contains(t, u.do("navigate", "url", shop), "no tool named")
	for range 2 {
		u.session.Prompt("/browser connect 127.0.0.1:" + port[0]).WantText("Connected")
		acptest.Equal(t, "the title", u.do("navigate", "url", shop).Field("title"), "Shop")
		acptest.Equal(t, "the user's cookies", u.do("console", "expression", "'[' + document.cookie + ']'").Field("result"), "[]")
		targets := u.do("cdp", "method", "Target.getTargets")
		acptest.Contains(t, targets, shop)
		acptest.Lacks(t, targets, mine)
		u.setSecurity("")
		acptest.Contains(t, u.do("console", "expression", "fetch('/').catch(String)"), "private address")
		u.setSecurity(browserAllowPrivate)
		u.session.Prompt("/browser disconnect").WantText("No browser")
	}
}
