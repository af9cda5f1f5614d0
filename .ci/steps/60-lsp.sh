# shellcheck shell=bash
# Editors that know only LSP: Helix, and Neovim with no plugin. The Lua server gives them a fault to fix.
conda helix=25.07.1 nvim=0.12.2 lua-language-server=3.17.1
debian tmux procps
offline go test -count 1 -tags journey ./journeys -run 'Helix|PlainNeovim'
