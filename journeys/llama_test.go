//go:build journey

package journeys

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"hermes-acp/internal/acptest"
)

// startLlama serves a small real model with a window of 8,192 tokens, and returns its base URL.
func startLlama(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := listener.Addr().(*net.TCPAddr)
	_ = listener.Close()
	server := exec.CommandContext(t.Context(), tool(t, "llama.cpp/bin/llama-server"),
		"--model", tool(t, "models/smollm2-135m-instruct-f16.gguf"), "--alias", "smol", "--chat-template-file", "testdata/llama/tools.jinja",
		"--port", fmt.Sprint(address.Port), "--ctx-size", "8192", "--parallel", "1", "--threads", "1", "--temp", "0", "--log-disable")
	server.Stderr = os.Stderr
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	acptest.Await(t, "llama-server", func() bool {
		response, err := http.Get(fmt.Sprintf("http://%s/health", address))
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	})
	return fmt.Sprintf("http://%s/v1", address)
}

func TestLlamaServerCompletesTurnsOnEachWire(t *testing.T) {
	url, wires := startLlama(t), []string{"chat_completions", "anthropic_messages", "codex_responses"}
	config := "model: {provider: chat_completions}\nauxiliary: {title_generation: {enabled: false}}\nproviders:\n"
	for _, wire := range wires {
		// A model this small cannot choose among tools, and reading about them would take it minutes.
		config += fmt.Sprintf("  %s: {url: '%s', model: smol, api_mode: %s, extra_body: {tools: null, max_tokens: 12, max_output_tokens: 12}}\n", wire, url, wire)
	}
	s := acptest.Start(t, acptest.OnlyConfig(config), acptest.Env("HERMES_ACP_DISCOVER_MODELS=true")).NewSession()
	s.Prompt("/model").WantText("smol", "8K context")
	for _, wire := range wires {
		s.SetOption("model", wire+":smol")
		turn := s.Start("What is the capital of France?")
		acptest.Contains(t, turn.Wait().Line, "stopReason")
		acptest.Contains(t, turn.Text(), "Paris")
		acptest.Contains(t, turn.Messages().Updates("usage_update").Output(), `"size":8192`)
		t.Log(wire, strings.TrimSpace(turn.Text()))
	}
}
