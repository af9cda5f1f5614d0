package acp

import (
	sdk "github.com/coder/acp-go-sdk"

	"hermes-acp/agentcore/mcp"
)

func toMCPServers(given []sdk.McpServer) (servers []mcp.Server) {
	for _, s := range given {
		switch {
		case s.Stdio != nil:
			// The editor has decided to trust the project, and expects its servers to start there.
			server := mcp.Server{Name: s.Stdio.Name, Command: s.Stdio.Command, Args: s.Stdio.Args, Env: map[string]string{}, Dir: "."}
			for _, variable := range s.Stdio.Env {
				server.Env[variable.Name] = variable.Value
			}
			servers = append(servers, server)
		case s.Http != nil:
			servers = append(servers, mcp.Server{Name: s.Http.Name, URL: s.Http.Url, Headers: toHeaders(s.Http.Headers)})
		case s.Sse != nil:
			servers = append(servers, mcp.Server{Name: s.Sse.Name, URL: s.Sse.Url, Headers: toHeaders(s.Sse.Headers), Transport: "sse"})
		}
	}
	return servers
}

func toHeaders(given []sdk.HttpHeader) map[string]string {
	headers := map[string]string{}
	for _, header := range given {
		headers[header.Name] = header.Value
	}
	return headers
}
