# shellcheck shell=bash
# The official ACP SDKs for TypeScript and Python, as clients. code-server brings Node 22.
conda code-server=4.114.0
debian python3-venv
PATH=$TOOLS/code-server/bin:$PATH npm install --silent --no-fund --no-audit --prefix "$TOOLS/acp-sdks" @agentclientprotocol/sdk@2.14.0
[ -x "$TOOLS/acp-sdks/python/bin/python" ] || python3 -m venv "$TOOLS/acp-sdks/python"
"$TOOLS/acp-sdks/python/bin/python" -m pip install --quiet agent-client-protocol==1.2.0
offline go test -count 1 -tags journey ./journeys -run '^TestSDK'
