# shellcheck shell=bash
# The workflow, the release configuration and the shell scripts.
conda actionlint=1.7.12 goreleaser=2.11.2 shellcheck=0.11.0
"$TOOLS/actionlint/bin/actionlint" -shellcheck "$TOOLS/shellcheck/bin/shellcheck"
"$TOOLS/goreleaser/bin/goreleaser" check
git grep -lE '^#(!.*bash| shellcheck shell)' -- .ci scripts | xargs "$TOOLS/shellcheck/bin/shellcheck"
