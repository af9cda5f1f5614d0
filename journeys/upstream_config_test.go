//go:build journey

package journeys

import (
	"path/filepath"
	"testing"

	"hermes-acp/internal/acptest"
)

func TestUpstreamAndWeReadEachOthersConfigSet(t *testing.T) {
	w := acptest.NewWorld(t)
	set := func(program string, settings map[string]string) {
		for key, value := range settings {
			out := w.Exec("", program, "config", "set", key, value)
			acptest.Equal(t, "exit code of setting "+key+": "+out.Stderr, out.Code, 0)
		}
	}
	upstream := tool(t, "upstream/bin/hermes")
	ours := map[string]string{"agent.max_turns": "17", "model.default": "no", "FIRECRAWL_API_KEY": `a "b" #c`}
	set(acptest.Binary(t), ours)
	for key, want := range ours {
		acptest.Equal(t, "upstream's "+key, w.Exec("", upstream, "config", "get", key).Stdout, want+"\n")
	}
	set(upstream, map[string]string{"terminal.timeout": "33", "EXA_API_KEY": "0123456789 #abcdefghij"})
	for key, want := range map[string]string{"terminal.timeout": "33", "EXA_API_KEY": "012345...ghij", "model.default": "no"} {
		acptest.Equal(t, "our "+key, w.Run("config", "get", key).Stdout, want+"\n")
	}
	acptest.Contains(t, w.Read(filepath.Join(w.Home, "config.yaml")), "max_turns: 17")
}
