package provider

import (
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/llm"
	"hermes-acp/internal/scripted"
)

// inHome returns settings in a home of their own, with the given auth.json.
func inHome(t *testing.T, yaml string, env vars, auth string) *config.Config {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "auth.json"), []byte(auth), 0o600); err != nil {
		t.Fatal(err)
	}
	cfg, err := config.Parse(config.Home{Dir: dir, Root: dir}, yaml, env)
	if err != nil {
		t.Fatal(err)
	}
	return cfg
}

func defaultModel(t *testing.T, cfg *config.Config) *Model {
	t.Helper()
	m, err := Resolve(cfg, "")
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestPooledKeysAreTriedInOrder(t *testing.T) {
	server := startScripted(t, scripted.Fail(401, "no"), scripted.Fail(429, "no"), scripted.Say("a"))
	m := defaultModel(t, inHome(t, "", vars{"DEEPSEEK_BASE_URL": server.URL()}, `{"credential_pool":{"deepseek":[
		{"access_token":"tired","last_status":"exhausted"}, {"access_token":"second","priority":2}, {"access_token":"first","priority":1},
		{"access_token":"removed","source":"env:DEEPSEEK_API_KEY"}, {"access_token":"dead","last_status":"dead"},
		{"access_token":"elsewhere","base_url":"https://other.example"}]}}`))
	ask(t, m, withTools())
	var keys string
	for _, sent := range server.Requests() {
		keys += sent.Header.Get("Authorization") + ","
	}
	equal(t, "keys", keys, "Bearer first,Bearer second,Bearer tired,")
}

func codexLogin(expires time.Time) string {
	claims := fmt.Sprintf(`{"exp":%d,"https://api.openai.com/auth":{"chatgpt_account_id":"account"}}`, expires.Unix())
	return fmt.Sprintf(`{"active_provider":"openai-codex","providers":{"openai-codex":{"tokens":{"access_token":"h.%s.s","refresh_token":"once"}}}}`,
		base64.RawURLEncoding.EncodeToString([]byte(claims)))
}

func TestCodexLoginIsUsedOnlyWhileValidAndOnlyAtHome(t *testing.T) {
	server := startScripted(t, scripted.Say("a"))
	env, valid := vars{"HERMES_CODEX_BASE_URL": server.URL()}, codexLogin(time.Now().Add(time.Hour))
	ask(t, defaultModel(t, inHome(t, "model: {max_tokens: 9}", env, valid)), withTools())
	holds(t, fmt.Sprint(server.Requests()[0].Header, server.Requests()[0].Body), "Bearer h.", "Chatgpt-Account-Id:[account]", "Session_id:[session]", "!once", "!max_output_tokens")

	_, err := defaultModel(t, inHome(t, "", env, codexLogin(time.Now()))).Stream(t.Context(), withTools(), &heard{})
	holds(t, fmt.Sprint(err), "expired", "hermes auth add")
	equal(t, "requests", len(server.Requests()), 1)

	_, err = Resolve(inHome(t, "model: {provider: codex, base_url: 'https://other.example'}", nil, valid), "")
	holds(t, fmt.Sprint(err), "your login is not sent there")
}

func TestCertificateSettings(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, textEvent("a")+ending) }))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	file := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	for setting, want := range map[string]string{
		"ssl_verify: true": "ssl_ca_cert", "ssl_verify: false": "<nil>", "ssl_ca_cert: '" + file + "'": "<nil>", "ssl_ca_cert: gone.pem": "gone.pem",
	} {
		m := resolved(t, fmt.Sprintf("model: {provider: w}\nproviders: {w: {url: '%s', model: m, %s}}", server.URL, setting), nil)
		_, err := m.Stream(t.Context(), hello(), &heard{})
		holds(t, fmt.Sprint(err), want)
	}
}

func TestProxyFromDotEnv(t *testing.T) {
	proxy := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, textEvent(r.URL.String())+ending)
	})
	m := resolved(t, "model: {default: m, base_url: 'http://model.invalid/v1'}", vars{"all_proxy": proxy})
	equal(t, "address", ask(t, m, hello()).Message.Text, "http://model.invalid/v1/chat/completions")
}

func TestRetryAfterInTheBodyAndPatience(t *testing.T) {
	limited := scripted.Step{Status: 429, Raw: []string{`{"error":{"message":"Later","retry_after":0.01}}`}}
	m, listener := modelOn(t, chatCompletions, startScripted(t, limited, scripted.Say("a"), limited).URL()), &heard{}
	_, err := m.Stream(t.Context(), withTools(), listener)
	equal(t, "waits", fmt.Sprint(listener.waits, err), "[10ms] <nil>")
	m.Patience = time.Millisecond
	_, err = m.Stream(t.Context(), withTools(), listener)
	holds(t, fmt.Sprint(listener.waits, err), "[10ms] ", "Later")
}

func TestIdleLimitIsStretchedOnlyByDefault(t *testing.T) {
	long := withTools(&llm.Message{Text: strings.Repeat("a", longInputBytes)})
	for yaml, want := range map[string]string{
		"model: glm": "3m0s 5m0s", "model: openai/o3": "10m0s 10m0s",
		"model: openai/o3\nproviders: {openrouter: {request_timeout_seconds: 5}}": "5s 5s",
	} {
		m := resolved(t, yaml, vars{"OPENROUTER_API_KEY": "or"})
		equal(t, yaml, fmt.Sprint(m.idleLimit(hello()), m.idleLimit(long)), want)
	}
}
