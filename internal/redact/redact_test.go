package redact

import (
	"encoding/json"
	"strings"
	"testing"
)

var masked = map[string]string{
	"key sk-" + "or-v1-0123456789abcdef end":                                        "key sk-or-...cdef end",
	`"a\nghp` + `_0123456789abcdefgh"`:                                              `"a\nghp_01...efgh"`,
	"export DB_PASSWORD='hunter-two'":                                               "export DB_PASSWORD='***'",
	`{"api_key": "plainwords", "n": 1}`:                                             `{"api_key": "***", "n": 1}`,
	`"{\"accessToken\":\"plainwords\"}"`:                                            `"{\"accessToken\":\"***\"}"`,
	"Authorization: Bearer plainwords":                                              "Authorization: Bearer ***",
	"  api_key: a1b2c3d4e5f6":                                                       "  api_key: ***",
	"postgres://me:p@ss@db/x":                                                       "postgres://me:***@db/x",
	"eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbg,":                                  "eyJhbG...lnbg,",
	"-----BEGIN RSA PRIVATE KEY-----\n" + strings.Repeat("QUJD", 16) + "\n-----END": "-----BEGIN RSA PRIVATE KEY----- [redacted] -----END",
}

func TestSecretsAreMasked(t *testing.T) {
	for text, want := range masked {
		if got := Text(text); got != want {
			t.Errorf("Text(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestCodeIsLeftAlone(t *testing.T) {
	for _, text := range []string{
		"token := lexer.Next()", "apiKey: string;", "API_KEY=${OTHER_KEY}", "API_KEY=os.getenv('X')", "f(api_key=api_key)", "MAX_TOKENS=1000000",
		`{"key": "ctrl+shift+p", "max_tokens": 1000000}`, "npm_config_registry", "task-0123456789abcdef", "http://localhost:8080/@me", "API_KEY= something",
	} {
		if got := Text(text); got != text {
			t.Errorf("Text(%q) = %q", text, got)
		}
	}
}

func FuzzJSONStaysValid(f *testing.F) {
	for text := range masked {
		f.Add("password", text)
	}
	f.Fuzz(func(t *testing.T, name, value string) {
		data, _ := json.Marshal([]any{name, value, map[string]any{name: value}, map[string]any{value: 1234567890123}})
		if got := Text(string(data)); !json.Valid([]byte(got)) {
			t.Errorf("%s became %s", data, got)
		}
		Text(value)
	})
}

func BenchmarkText(b *testing.B) {
	text := strings.Repeat("func (s *Session) partSettings() (settings []setting) { return s.parts }\n", 1000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Text(text)
	}
}
