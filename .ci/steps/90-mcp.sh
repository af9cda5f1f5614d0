# shellcheck shell=bash
# The MCP project's reference servers.
conda code-server=4.114.0
PATH=$TOOLS/code-server/bin:$PATH npm install --silent --no-fund --no-audit --prefix "$TOOLS/mcp" \
  @modelcontextprotocol/server-everything@2026.8.31 @modelcontextprotocol/server-filesystem@2026.8.31
offline go test -count 1 -tags journey ./journeys -run '^TestMCP'
