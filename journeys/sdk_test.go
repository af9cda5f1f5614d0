//go:build journey

package journeys

import (
	_ "embed"
	"os"
	"path/filepath"
	"testing"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

var (
	//go:embed testdata/sdk/client.mjs
	typeScriptClient string
	//go:embed testdata/sdk/client.py
	pythonClient string
)

const sdkTranscript = `initialize 1 hermes-acp-go
approve editor
stop end_turn
stop cancelled
initialize 1 hermes-acp-go
replay Edit
replay Wait
list 1
`

// driveWithSDK runs a client. The SDKs check every message against their schema, and complain on standard error.
func driveWithSDK(t *testing.T, interpreter, name, source string) {
	w := acptest.NewWorld(t, acptest.Files{"greeting.txt": "world\n"})
	w.Model.Script(
		scripted.Call("todo", map[string]any{"todos": []map[string]string{{"id": "1", "content": "Greet", "status": "in_progress"}}}),
		scripted.Read("greeting.txt"), scripted.Replace("greeting.txt", "world", "editor"),
		scripted.Step{Thought: []string{"It worked."}, Text: []string{"Done."}},
		scripted.Step{Text: []string{"Thinking"}, Hang: true},
	)
	script := filepath.Join(w.UserHome, name)
	w.Write(script, source)
	// Node looks for packages beside the script.
	if err := os.Symlink(tool(t, "acp-sdks/node_modules"), filepath.Join(w.UserHome, "node_modules")); err != nil {
		t.Fatal(err)
	}
	output := w.Exec("", tool(t, interpreter), script, acptest.Binary(t))
	acptest.Equal(t, "the client's run", output, acptest.Output{Stdout: sdkTranscript})
	w.WantFile("greeting.txt", "editor\n")
}

func TestSDKForTypeScript(t *testing.T) {
	driveWithSDK(t, "code-server/bin/node", "client.mjs", typeScriptClient)
}

func TestSDKForPython(t *testing.T) {
	driveWithSDK(t, "acp-sdks/python/bin/python", "client.py", pythonClient)
}
