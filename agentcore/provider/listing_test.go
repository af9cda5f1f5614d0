package provider

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"sync/atomic"
	"testing"
)

var listingSamples = map[string]string{
	`{"data":[{"id":"m","context_length":9,"architecture":{"input_modalities":["text"]},"pricing":{"prompt":"0.000002","completion":"0.00001","input_cache_read":"0.000001"}}]}`: `{"m":{"window":9,"blind":true,"price":{"input":0.000002,"output":0.00001,"cacheRead":0.000001,"cacheWrite":0.000002}}}`,

	`{"data":[{"id":"m","pricing":{"prompt":"-1","completion":"-1"},"supported_parameters":["top_p"]}]}`: `{"m":{"unfit":true}}`,
	`{"data":[{"id":"m","max_input_tokens":9,"max_tokens":3}]}`:                                          `{"m":{"window":9,"maxOutput":3}}`,
	`{"models":[{"name":"m"}],"data":[{"id":"m","meta":{"n_ctx":9,"n_ctx_train":99}}]}`:                  `{"m":{"window":9}}`,
	`{"models":[{"slug":"m","context_window":9}]}`:                                                       `{"m":{"window":9}}`,
	`[{"id":"models/m","max_model_len":1e99},{"id":"a\u001b"},7,{"id":"text-embedding"}]`:                `{"m":{},"text-embedding":{"unfit":true}}`,
	`<html>`: `null`,
}

func TestListingsAreRead(t *testing.T) {
	for document, want := range listingSamples {
		models, _ := parseListings([]byte(document))
		got, _ := json.Marshal(models)
		equal(t, document, string(got), want)
	}
}

func FuzzListingsCanBeStored(f *testing.F) {
	for document := range listingSamples {
		f.Add([]byte(document))
	}
	f.Fuzz(func(t *testing.T, document []byte) {
		models, _ := parseListings(document)
		if _, err := json.Marshal(models); err != nil {
			t.Error(err)
		}
	})
}

func TestOllamaIsAskedOnceForItsLoadedWindow(t *testing.T) {
	var requests atomic.Int32
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		_, _ = io.WriteString(w, map[string]string{"/v1/models": `{"data":[{"id":"m"}]}`, "/api/ps": `{"models":[{"name":"m","context_length":4096}]}`}[r.URL.Path])
	})
	yaml := fmt.Sprintf("model: {provider: ollama, default: m, base_url: '%s/v1'}\n", address)
	cfg := inHome(t, yaml, nil, "{}")
	for _, want := range []string{"true <nil>", "false <nil>"} {
		equal(t, "discovery", fmt.Sprint(Discover(t.Context(), cfg, "ollama")), want)
	}
	equal(t, "window", defaultModel(t, cfg).ContextLength, 4096)
	unlisted := inHome(t, yaml+"providers: {ollama: {discover_models: false}}", nil, "{}")
	equal(t, "discovery when off", fmt.Sprint(Discover(t.Context(), unlisted, "ollama")), "false <nil>")
	equal(t, "requests", requests.Load(), 2)
}
