package portal

import (
	"testing"
	"time"

	"hermes-acp/agentcore/config"
	"hermes-acp/internal/mockportal"
)

func TestStoredAddressesMustBeAllowed(t *testing.T) {
	t.Setenv("HERMES_PORTAL_BASE_URL", "")
	t.Setenv("NOUS_PORTAL_BASE_URL", "")
	cfg, err := config.NewSource(config.Home{Dir: t.TempDir()}).Current()
	if err != nil {
		t.Fatal(err)
	}
	for address, want := range map[string]string{
		"http://127.0.0.1:9/": "http://127.0.0.1:9", "": defaultPortal, "http://portal.nousresearch.com": defaultPortal,
		"https://portal.nousresearch.com.example": defaultPortal, "https://portal.nousresearch.com@other.example": defaultPortal,
	} {
		if got := (login{object{"portal_base_url": address}}).portalURL(cfg); got != want {
			t.Errorf("the Portal for %q is %q, want %q", address, got, want)
		}
	}
	for address, want := range map[string]string{
		defaultInference + "/": defaultInference, "http://inference-api.nousresearch.com/v1": "", "https://other.example/v1": "", "http://127.0.0.1/v1": "",
	} {
		if got := allowedInference(address); got != want {
			t.Errorf("the address for %q is %q, want %q", address, got, want)
		}
	}
}

func TestUsableTokens(t *testing.T) {
	const noClaims, listedScope = "e30.eyJhIjoxfQ.x", "e30.eyJzY3AiOlsiYSIsImluZmVyZW5jZTppbnZva2UiXX0.x"
	later := iso(time.Now().Add(time.Hour))
	for i, c := range []struct {
		login object
		want  bool
	}{
		{object{"access_token": mockportal.AccessToken(0, time.Hour)}, true},
		{object{"access_token": mockportal.AccessToken(0, 110*time.Second), "expires_at": later}, false},
		{object{"access_token": noClaims, "expires_at": later}, false},
		{object{"access_token": noClaims, "expires_at": later, "scope": "a,inference:invoke"}, true},
		{object{"access_token": listedScope, "expires_at": later}, true},
		{object{"access_token": listedScope}, false},
		{object{"access_token": "opaque", "expires_at": later, "scope": inferenceScope}, false},
		{nil, false},
	} {
		if got := (login{c.login}).usable(); got != c.want {
			t.Errorf("case %d: usable is %v", i, got)
		}
	}
}
