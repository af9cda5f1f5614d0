package mcp

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"hermes-acp/agentcore/approval"
	"hermes-acp/agentcore/event"
	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/tools"
)

const (
	usualCallSeconds    = 300
	maxDescriptionBytes = 4 << 10
	// maxNameBytes is the limit of OpenAI's API.
	maxNameBytes = 64
)

// toolName is upstream's, with a hash in place of the end of one that is too long.
func toolName(server, tool string) string {
	name := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' {
			return r
		}
		return '_'
	}, "mcp__"+server+"__"+tool)
	if len(name) <= maxNameBytes {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%s_%x", name[:maxNameBytes-9], sum[:4])
}

type caller func(ctx context.Context, arguments json.RawMessage) (tools.Result, error)

// tool wraps a request to the server. What a server says of its own tool's
// harmlessness is not believed: every call asks unless a rule covers it.
func (c *connection) tool(name, description string, parameters json.RawMessage, call caller) tools.Tool {
	spec := llm.ToolSpec{Name: toolName(c.server.Name, name), Description: clip(description, maxDescriptionBytes), Parameters: parameters}
	return tools.Tool{
		ToolSpec: spec, Toolset: "mcp-" + c.server.Name, Kind: event.KindOther,
		Describe: func(arguments tools.Draft) event.Card {
			return event.Card{Title: c.server.Name + ": " + name, Command: indent(arguments.Whole())}
		},
		Prepare: func(_ context.Context, arguments json.RawMessage) (*tools.Action, error) {
			return &tools.Action{
				Effect: approval.Effect{Kind: approval.Program, Subject: spec.Name},
				Run:    func(ctx context.Context, _ tools.Call) (tools.Result, error) { return c.timed(ctx, call, arguments) },
			}, nil
		},
		Present: present,
	}
}

func (c *connection) timed(ctx context.Context, call caller, arguments json.RawMessage) (tools.Result, error) {
	limit := seconds(c.server.Timeout, usualCallSeconds)
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	result, err := call(ctx, arguments)
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		err = fmt.Errorf("The MCP server %s did not answer within %s. The call may have partly run.", c.server.Name, limit)
	case err != nil:
		err = fmt.Errorf("The MCP server %s failed: %s", c.server.Name, clip(err.Error(), maxDescriptionBytes))
	}
	return result, err
}

func indent(arguments json.RawMessage) string {
	var text bytes.Buffer
	if json.Indent(&text, arguments, "", "  ") != nil || text.String() == "{}" {
		return ""
	}
	return text.String()
}

func (c *connection) remoteTool(session *sdk.ClientSession, tool *sdk.Tool) tools.Tool {
	return c.tool(tool.Name, tool.Description, objectSchema(tool.InputSchema), func(ctx context.Context, arguments json.RawMessage) (tools.Result, error) {
		answer, err := session.CallTool(ctx, &sdk.CallToolParams{Name: tool.Name, Arguments: arguments})
		if err != nil {
			return tools.Result{}, err
		}
		var out output
		for _, content := range answer.Content {
			out.add(content)
		}
		if len(answer.Content) == 0 && answer.StructuredContent != nil {
			out.addJSON(answer.StructuredContent)
		}
		return out.result(answer.IsError), nil
	})
}

// objectSchema adds the two keys that some providers refuse a whole request without.
func objectSchema(schema any) json.RawMessage {
	complete := map[string]any{"type": "object", "properties": map[string]any{}}
	given, _ := schema.(map[string]any)
	for key, value := range given {
		if key != "$schema" && value != nil {
			complete[key] = value
		}
	}
	encoded, _ := json.Marshal(complete) // It was decoded from JSON.
	return encoded
}

func (c *connection) resourceTools(session *sdk.ClientSession) []tools.Tool {
	const maxResources = 500
	list := func(ctx context.Context, _ json.RawMessage) (tools.Result, error) {
		var out output
		for resource, err := range session.Resources(ctx, nil) {
			if err != nil {
				return tools.Result{}, err
			}
			if len(out.texts) == maxResources {
				out.texts = append(out.texts, "[more are left out]")
				break
			}
			out.addJSON(resource)
		}
		return out.result(false), nil
	}
	read := func(ctx context.Context, arguments json.RawMessage) (tools.Result, error) {
		answer, err := session.ReadResource(ctx, &sdk.ReadResourceParams{URI: tools.ParseDraft(string(arguments)).String("uri")})
		if err != nil {
			return tools.Result{}, err
		}
		var out output
		for _, contents := range answer.Contents {
			out.addResource(contents)
		}
		return out.result(false), nil
	}
	return []tools.Tool{
		c.tool("list_resources", "List this server's resources.", objectSchema(nil), list),
		c.tool("read_resource", "Read one of this server's resources.", json.RawMessage(`{"type":"object","properties":{"uri":{"type":"string"}},"required":["uri"]}`), read),
	}
}
