# shellcheck shell=bash
# Nous Research's Hermes Agent, on one home with ours.
debian python3-venv
[ -x "$TOOLS/upstream/bin/python" ] || python3 -m venv "$TOOLS/upstream"
compgen -G "$TOOLS/upstream/lib/python*/site-packages/hermes_agent-0.19.0.dist-info" >/dev/null ||
  "$TOOLS/upstream/bin/python" -m pip install --quiet 'hermes-agent[acp]==0.19.0'
offline go test -count 1 -tags journey ./journeys -run '^TestUpstream'
