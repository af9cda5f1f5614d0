package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/provider/wire"
)

const (
	maxListings  = 2000
	maxNameBytes = 200
	maxWindow    = 1 << 30
	// maxTokenPrice tells dollars a token from the dollars a million that some lists give.
	maxTokenPrice = 0.005
)

// listing is what a provider says about one of its models.
type listing struct {
	Window    int    `json:"window,omitempty"`
	MaxOutput int    `json:"maxOutput,omitempty"`
	Blind     bool   `json:"blind,omitempty"`
	Price     *price `json:"price,omitempty"`
	// Unfit models cannot chat or cannot call tools, and are left out of pickers.
	Unfit bool `json:"unfit,omitempty"`
}

// price is in dollars a token.
type price struct {
	Input      float64 `json:"input"`
	Output     float64 `json:"output"`
	CacheRead  float64 `json:"cacheRead"`
	CacheWrite float64 `json:"cacheWrite"`
}

// of returns the cost of a call, or nil for a nil price.
func (p *price) of(u llm.Usage) *float64 {
	if p == nil || u.Context() == 0 {
		return nil
	}
	return new(p.Input*float64(u.Input) + p.Output*float64(u.Output) + p.CacheRead*float64(u.CacheRead) + p.CacheWrite*float64(u.CacheWrite))
}

// summary continues a line about the model.
func (l listing) summary() (text string) {
	if l.Window > 0 {
		text += fmt.Sprintf(", %dK context", l.Window/1000)
	}
	if l.Price != nil {
		text += fmt.Sprintf(", $%.2f in and $%.2f out per million tokens", l.Price.Input*1e6, l.Price.Output*1e6)
	}
	return text
}

func (m *Model) fetchListings(ctx context.Context) (map[string]listing, error) {
	endpoint, err := m.signed(ctx, m.endpoint)
	if err != nil {
		return nil, err
	}
	document, err := m.protocol.list(ctx, endpoint)
	if err != nil {
		return nil, err
	}
	models, err := parseListings(document)
	if err != nil {
		return nil, endpoint.Fail(wire.WrongAddress, err.Error())
	}
	addLoadedWindows(ctx, endpoint, models)
	return models, nil
}

// addLoadedWindows asks the local servers that tell only through their own
// APIs how large a window a running model was given.
func addLoadedWindows(ctx context.Context, e *wire.Endpoint, models map[string]listing) {
	var path string
	switch {
	case e.Vendor == "ollama", e.URL.Port() == "11434":
		path = "../api/ps"
	case e.Vendor == "lmstudio":
		path = "../api/v0/models"
	default:
		return
	}
	document, _ := e.Get(ctx, path, "", e.Bearer()) // the list is good without it
	loaded, _ := parseListings(document)
	for name, running := range loaded {
		if known, ok := models[name]; ok {
			known.Window = running.Window
			models[name] = known
		}
	}
}

// parseListings reads the lists of OpenAI, Anthropic, OpenRouter and the servers that imitate them.
func parseListings(document []byte) (map[string]listing, error) {
	var root any
	_ = json.Unmarshal(document, &root) // reported below
	var entries []any
	for _, candidate := range []any{field(root, "models"), field(root, "data"), root} {
		if list, ok := candidate.([]any); ok {
			entries = list
		}
	}
	if entries == nil {
		return nil, errors.New("answered with something other than a list of models")
	}
	models := map[string]listing{}
	for _, entry := range entries[:min(len(entries), maxListings)] {
		name, _ := field(entry, "id", "slug", "name").(string)
		if name = strings.TrimPrefix(name, "models/"); name != "" && len(name) <= maxNameBytes && !strings.ContainsFunc(name, unicode.IsControl) {
			models[name] = parseListing(name, entry)
		}
	}
	return models, nil
}

func parseListing(name string, entry any) listing {
	tokens := func(paths ...string) int {
		if n := number(field(entry, paths...)); n > 0 && n < maxWindow {
			return int(n)
		}
		return 0
	}
	lacks := func(path string, item any) bool {
		list, _ := field(entry, path).([]any)
		return len(list) > 0 && !slices.Contains(list, item)
	}
	return listing{
		Window: tokens("loaded_context_length", "context_length", "context_window", "max_input_tokens", "max_model_len", "context_size",
			"meta.n_ctx", "metadata.context_length", "capabilities.limits.max_prompt_tokens"),
		MaxOutput: tokens("max_tokens", "top_provider.max_completion_tokens"),
		Blind:     lacks("architecture.input_modalities", "image") || field(entry, "capabilities.image_input.supported") == false,
		Price:     parsePrice(field(entry, "pricing")),
		Unfit: lacks("supported_parameters", "tools") || field(entry, "visibility") == "hide" ||
			containsAny(strings.ToLower(name), "embed", "rerank", "whisper", "tts", "transcribe", "dall-e", "-image", "imagen", "moderation", "realtime"),
	}
}

func parsePrice(pricing any) *price {
	for _, name := range []string{"prompt", "completion"} {
		if _, err := strconv.ParseFloat(fmt.Sprint(field(pricing, name)), 64); err != nil {
			return nil
		}
	}
	p := price{
		Input: number(field(pricing, "prompt")), Output: number(field(pricing, "completion")),
		CacheRead: number(field(pricing, "input_cache_read", "prompt")), CacheWrite: number(field(pricing, "input_cache_write")),
	}
	p.CacheWrite = cmp.Or(p.CacheWrite, p.Input)
	for _, each := range []float64{p.Input, p.Output, p.CacheRead, p.CacheWrite} {
		if valid := each >= 0 && each <= maxTokenPrice; !valid { // OpenRouter gives -1 when it varies
			return nil
		}
	}
	return &p
}

// field returns the value at the first of the dotted paths that has one.
func field(root any, paths ...string) any {
	for _, path := range paths {
		value := root
		for name := range strings.SplitSeq(path, ".") {
			object, _ := value.(map[string]any)
			value = object[name]
		}
		if value != nil {
			return value
		}
	}
	return nil
}
