// Package provider turns the user's settings into a model that can be called.
// Providers are rows in a table, and each protocol is a subpackage.
package provider

import (
	"cmp"
	"fmt"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/provider/completions"
	"hermes-acp/agentcore/provider/wire"
)

const (
	remoteIdleSeconds = 180
	maxIdleSeconds    = 24 * 60 * 60
)

// Model is one model at one provider. It is safe for concurrent use.
type Model struct {
	// BaseURL has no password or query, so it may be stored and shown.
	Provider, Name, BaseURL, APIMode string
	// ContextLength is the window in tokens, or 0 if the settings do not say.
	ContextLength int

	endpoint wire.Endpoint
	send     wire.Func
	attempts int
	// budget bounds an auxiliary task, and pause a gap in its reply.
	budget, pause limit
}

// ID returns "provider:model", which Resolve accepts.
func (m *Model) ID() string { return m.Provider + ":" + m.Name }

func newModel(cfg *config.Config, s settings) (*Model, error) {
	address, err := parseAddress(cfg, s)
	if err != nil {
		return nil, err
	}
	mode := modeOf(s, address)
	if mode != chatCompletions {
		return nil, unsupported(s.provider, "its protocol (api_mode "+mode+")")
	}
	if s.model == "" {
		return nil, notSetUp("No model is chosen for the provider %s. Set model.default in %s.", s.provider, cfg.Home().ConfigFile())
	}
	if err := checkKey(cfg, s); err != nil {
		return nil, err
	}
	public := url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path}
	return &Model{
		Provider: s.provider, Name: s.model, BaseURL: public.String(), APIMode: mode,
		ContextLength: max(0, s.contextLength),
		endpoint: wire.Endpoint{
			Provider: s.provider, Model: s.model, URL: address,
			Key: s.apiKey, KeySource: s.keySource, Headers: s.headers,
			MaxTokens: max(0, s.maxTokens), Idle: idleLimit(cfg, s, address),
		},
		send:     completions.Stream,
		attempts: maxAttempts.Get(cfg),
	}, nil
}

func parseAddress(cfg *config.Config, s settings) (*url.URL, error) {
	if s.baseURL == "" {
		return nil, notSetUp("The provider %s has no address. Set its base_url in %s.", s.provider, cfg.Home().ConfigFile())
	}
	address, err := url.Parse(s.baseURL)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, fmt.Errorf("The base_url of the provider %s is not an address. Write it like http://localhost:11434/v1.", s.provider)
	}
	address.Path = strings.TrimSuffix(strings.TrimRight(address.Path, "/"), "/chat/completions")
	if address.Host == "generativelanguage.googleapis.com" && address.Path == "/v1beta" {
		address.Path += "/openai" // upstream saves the address of Gemini's native protocol
	}
	return address, nil
}

func modeOf(s settings, address *url.URL) string {
	switch {
	case s.apiMode == "openai_chat":
		return chatCompletions
	case s.apiMode == openAIResponses && (address.Host == "api.openai.com" || address.Host == "api.x.ai"):
		return chatCompletions // upstream saves this mode for them, but they speak both
	case s.apiMode != "":
		return s.apiMode
	case address.Host == "api.anthropic.com",
		strings.HasSuffix(strings.TrimSuffix(address.Path, "/v1"), "/anthropic"),
		address.Host == "api.kimi.com" && strings.HasPrefix(address.Path, "/coding"),
		address.Host == "api.moonshot.ai" && strings.HasPrefix(s.apiKey, "sk-kimi-"): // such a key is for api.kimi.com
		return anthropicMessages
	}
	return chatCompletions
}

func checkKey(cfg *config.Config, s settings) error {
	if strings.Contains(s.apiKey, "${") {
		return notSetUp("%s names a variable that is not set. Set it in the environment or in %s.", s.keySource, cfg.Home().EnvFile())
	}
	if strings.ContainsFunc(s.apiKey, func(r rune) bool { return r < ' ' || r > '~' }) {
		return fmt.Errorf("The API key in %s holds a line break or another character that no key has. Copy it again.", s.keySource)
	}
	return nil
}

// idleLimit spares a local server, which is silent while it reads a long prompt.
func idleLimit(cfg *config.Config, s settings, address *url.URL) time.Duration {
	fromEnv, _ := strconv.ParseFloat(env(cfg, "HERMES_STREAM_STALE_TIMEOUT"), 64) // 0 if unset
	candidates := []float64{s.idleSeconds, fromEnv}
	if isLocal(address.Hostname()) {
		candidates = append(candidates, localIdle.Get(cfg))
	}
	var seconds float64
	for _, candidate := range candidates {
		if candidate > 0 {
			seconds = cmp.Or(seconds, min(candidate, maxIdleSeconds))
		}
	}
	return time.Duration(cmp.Or(seconds, remoteIdleSeconds) * float64(time.Second))
}

func isLocal(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		tailscale := netip.MustParsePrefix("100.64.0.0/10")
		return !ip.IsGlobalUnicast() || ip.IsPrivate() || tailscale.Contains(ip)
	}
	return !strings.Contains(host, ".") || strings.HasSuffix(host, ".local") || strings.HasSuffix(host, ".internal")
}
