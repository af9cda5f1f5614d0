//go:build journey && unix

package journeys

import (
	"fmt"
	"net"
	"os/exec"
	"slices"
	"testing"

	"github.com/coder/acp-go-sdk"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

// mcpServer returns node and the script of one of the MCP project's reference servers.
func mcpServer(t *testing.T, name string) (node, script string) {
	return tool(t, "code-server/bin/node"), tool(t, "mcp/node_modules/@modelcontextprotocol/server-"+name+"/dist/index.js")
}

// awaitMCP gives slow servers the time that a first turn would not.
func awaitMCP(session *acptest.Session, name string) {
	session.Prompt("/reload-mcp").WantText("`"+name+"`: ", " tool")
}

func TestMCP_PI8_AServerThatNeverAnswersHoldsNothingUp(t *testing.T) {
	node, script := mcpServer(t, "everything")
	e := acptest.Start(t)
	session := e.NewSessionWith(acp.NewSessionRequest{Cwd: e.Path("."), McpServers: []acp.McpServer{
		{Stdio: &acp.McpServerStdio{Name: "good", Command: node, Args: []string{script}, Env: []acp.EnvVariable{}}},
		{Stdio: &acp.McpServerStdio{Name: "mute", Command: "sh", Args: []string{"-c", "echo $$ > mute.pid; exec sleep 600"}, Env: []acp.EnvVariable{}}},
	}})
	session.Prompt("Hello", scripted.Say("Hi.")).WantText("mute", "unavailable")
	acptest.Await(t, "the good server's tools", func() bool {
		session.Prompt("Again", scripted.Say("Hi."))
		requests := e.Model.Requests()
		return slices.Contains(requests[len(requests)-1].Tools, "mcp__good__echo")
	})
	mute := e.AwaitPid("mute.pid")
	e.CloseInput()
	e.AwaitExit()
	e.AwaitGone(mute)
}

func TestMCPToolsImagesResourcesAndFilters(t *testing.T) {
	node, script := mcpServer(t, "everything")
	e := acptest.Start(t, acptest.Env("OPENROUTER_API_KEY=sk-or-must-not-leak"), acptest.Config(fmt.Sprintf(`mcp_servers:
  all:
    command: %q
    args: [%q]
    env: {GIVEN: plain-value}
    timeout: 2
    tools: {exclude: get-sum}
  broken:
    command: sh
    args: [-c, "echo no licence >&2"]`, node, script)))
	session := e.NewSession()
	awaitMCP(session, "all")
	acptest.Contains(t, session.Messages().Output(), "broken is unavailable", "no licence")
	session.Prompt("Use them",
		scripted.Call("mcp__all__echo", map[string]any{"message": "round trip"}),
		scripted.Call("mcp__all__get_env", map[string]any{}),
		scripted.Call("mcp__all__get_tiny_image", map[string]any{}),
		scripted.Call("mcp__all__list_resources", map[string]any{}),
		scripted.Call("mcp__all__trigger_long_running_operation", map[string]any{"duration": 60}),
		scripted.Call("mcp__all__get_sum", map[string]any{"a": 1, "b": 2}),
		scripted.Say("Done."),
	).WantStatuses("completed", "completed", "completed", "completed", "failed", "failed").WantApprovals(5)
	requests := e.Model.Requests()
	last := requests[len(requests)-1].Body
	acptest.Contains(t, last, "Echo: round trip", "plain-value", "[an image]", "demo://resource", "did not answer within 2s")
	acptest.Lacks(t, last, "OPENROUTER")
}

func TestMCPOverHTTP(t *testing.T) {
	node, script := mcpServer(t, "everything")
	for mode, settings := range map[string]string{"streamableHttp": "url: 'http://%s/mcp'", "sse": "transport: sse, url: 'http://%s/sse'"} {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		address := listener.Addr().(*net.TCPAddr)
		listener.Close()
		server := exec.CommandContext(t.Context(), node, script, mode)
		server.Env = []string{fmt.Sprint("PORT=", address.Port)}
		if err := server.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = server.Wait() })
		acptest.Await(t, "the server to listen", func() bool {
			conn, err := net.Dial("tcp", address.String())
			return err == nil && conn.Close() == nil
		})
		e := acptest.Start(t, acptest.Config(fmt.Sprintf("mcp_servers:\n  web: {"+settings+"}", address)))
		session := e.NewSession()
		awaitMCP(session, "web")
		session.Prompt("Echo", scripted.Call("mcp__web__echo", map[string]any{"message": mode}), scripted.Say("Done.")).WantStatuses("completed")
		acptest.Contains(t, e.Model.Requests()[1].Last().Text, "Echo: "+mode)
	}
}

func TestMCPServersChangeIsRolledBack(t *testing.T) {
	node, script := mcpServer(t, "filesystem")
	e := acptest.Start(t, acptest.Files{"a.txt": "old\n"},
		acptest.Config(fmt.Sprintf("mcp_servers:\n  files: {command: %q, args: [%q, .], cwd: .}", node, script)))
	session := e.NewSession()
	awaitMCP(session, "files")
	session.Prompt("Write", scripted.Call("mcp__files__write_file", map[string]any{"path": e.Path("a.txt"), "content": "new\n"}), scripted.Say("Done."))
	e.WantFile("a.txt", "new\n")
	session.Prompt("/rollback 1")
	e.WantFile("a.txt", "old\n")
}
