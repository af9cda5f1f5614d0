package web

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"hermes-acp/agentcore/config"
)

// testGuard finds every name at the given addresses.
func testGuard(t *testing.T, yaml, proxy string, addresses ...string) *Guard {
	t.Helper()
	home := t.TempDir()
	if err := os.WriteFile(filepath.Join(home, "shared.txt"), []byte("\ufeff# ours\r\nShared.example # why\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	env := map[string]string{"HTTP_PROXY": proxy, "NO_PROXY": "localhost"}
	for _, name := range []string{"HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"} {
		t.Setenv(name, "")
	}
	cfg, err := config.Parse(config.Home{Dir: home}, yaml, env)
	if err != nil {
		t.Fatal(err)
	}
	g, err := NewGuard(cfg)
	if err != nil {
		t.Fatal(err)
	}
	g.lookup = func(context.Context, string, string) (found []netip.Addr, _ error) {
		for _, address := range addresses {
			found = append(found, netip.MustParseAddr(address))
		}
		return found, nil
	}
	return g
}

func wantError(t *testing.T, what string, err error, part string) {
	t.Helper()
	if (err == nil) != (part == "") || err != nil && !strings.Contains(err.Error(), part) {
		t.Errorf("%s: got the error %v, want %q", what, err, part)
	}
}

func TestClassify(t *testing.T) {
	for want, addresses := range map[reach]string{
		public: "1.1.1.1 172.32.0.1 100.128.0.1 2606:4700::1 ::ffff:1.1.1.1 64:ff9b::101:101",
		private: "127.0.0.1 127.9.9.9 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 192.168.1.1 100.64.0.1 198.18.0.1 224.0.0.1 255.255.255.255 " +
			":: ::1 fd00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 ::127.0.0.1 64:ff9b::7f00:1 64:ff9b:1::1 2002:a00:1:: 2001::1",
		forbidden: "169.254.169.254 ::ffff:169.254.169.254 64:ff9b::a9fe:a9fe fd00:ec2::254 100.100.100.200 fe80::1%eth0",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if got := classify(netip.MustParseAddr(address)); got != want {
				t.Errorf("%s is of class %d, want %d", address, got, want)
			}
		}
	}
}

func TestParseRefusesWithoutALookup(t *testing.T) {
	g := testGuard(t, `security: {website_blocklist: {enabled: true, shared_files: [shared.txt],
  domains: ["https://www.Bad.example:8443/x", "*.wild.example", "bücher.example"]}}`, "")
	for address, refusal := range map[string]string{
		"https://good.example/": "", "https://notbad.example": "", "https://wild.example": "", "http://a_b.example": "",
		"http://BAD.example./": "blocklist", "http://a.b.bad.example:81": "blocklist", "http://ｂad。example": "blocklist",
		"http://a.b.wild.example": "blocklist", "http://xn--bcher-kva.example": "blocklist", "http://shared.example": "blocklist",
		"http://localhost": "private", "http://a.localhost.": "private", "http://[::ffff:7f00:1]/": "private",
		"http://127.1": "plainly", "http://2130706433": "plainly", "http://0x7f000001": "plainly", "http:///x": "plainly",
		"file:///etc/hosts": "not an http", "good.example": "not an http", "http://good.example@other.example": "user name",
	} {
		_, err := g.Parse(address)
		wantError(t, address, err, refusal)
	}
}

func TestResolveJudgesEveryAddressAndPinsThem(t *testing.T) {
	const allow = "security: {allow_private_urls: true}"
	for _, c := range []struct {
		yaml, addresses, targets, refusal string
		proxied                           bool
	}{
		{addresses: "1.1.1.1", targets: "1.1.1.1"},
		{addresses: "1.1.1.1", targets: "1.1.1.1", proxied: true},
		{addresses: "1.1.1.1 10.0.0.1", refusal: "private"},
		{proxied: true, refusal: "may be private"},
		{yaml: allow, proxied: true, targets: "site.test"},
		{yaml: allow, addresses: "169.254.169.254", refusal: "metadata"},
	} {
		targets, err := testGuard(t, c.yaml, "", strings.Fields(c.addresses)...).resolve(t.Context(), "site.test", c.proxied)
		if wantError(t, c.addresses, err, c.refusal); !slices.Equal(targets, strings.Fields(c.targets)) {
			t.Errorf("%+v gave %q", c, targets)
		}
	}
}

func get(t *testing.T, g *Guard, address string, limit time.Duration) (*reply, error) {
	return g.exchange(httptest.NewRequestWithContext(t.Context(), http.MethodGet, address, nil), limit)
}

func TestANameThatLeadsHereIsRefusedWithOrWithoutAProxy(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the server was reached") }))
	defer server.Close()
	for _, proxy := range []string{"", server.URL} {
		_, err := get(t, testGuard(t, "", proxy, "127.0.0.1"), strings.Replace(server.URL, "127.0.0.1", "site.test", 1), time.Minute)
		wantError(t, "proxy "+proxy, err, "site.test is a private address")
	}
}

func TestARequestGoesThroughTheProxy(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.Host, r.Header.Get("Proxy-Authorization"))
	}))
	defer site.Close()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect || r.Host != "site.test:80" || r.Header.Get("Proxy-Authorization") != "Basic bWU6cHc=" {
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		far, _ := net.Dial("tcp", site.Listener.Addr().String())
		near, _, _ := http.NewResponseController(w).Hijack()
		defer far.Close()
		defer near.Close()
		fmt.Fprint(near, "HTTP/1.1 200 OK\r\n\r\n")
		go io.Copy(far, near) //nolint:errcheck // the client sees any fault
		_, _ = io.Copy(near, far)
	}))
	defer proxy.Close()
	const allow = "security: {allow_private_urls: true}"
	r, err := get(t, testGuard(t, allow, "http://me:pw@"+proxy.Listener.Addr().String()), "http://site.test/", time.Minute)
	if err != nil || string(r.body) != "site.test" {
		t.Errorf("got %+v, %v", r, err)
	}
	_, err = get(t, testGuard(t, allow, proxy.URL), "http://site.test/", time.Minute)
	wantError(t, "without the password", err, "407")
}

func TestAHungAnswerEndsAtTheLimit(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}))
	defer server.Close()
	_, err := get(t, testGuard(t, "security: {allow_private_urls: true}", "", "127.0.0.1"), server.URL, 100*time.Millisecond)
	wantError(t, "a hung body", err, "did not finish answering within 100ms")
}

func FuzzParseURLIsStable(f *testing.F) {
	for _, seed := range []string{"http://Bücher.example.:80/a?b", "https://[::ffff:1.2.3.4]:444", "http://a.localhost"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, address string) {
		if u, err := parseURL(address); err == nil {
			if again, err := parseURL("http://" + u.Host); err == nil && again.Hostname() != u.Hostname() {
				t.Errorf("%q has the host %q, and then %q", address, u.Host, again.Host)
			}
		}
	})
}
