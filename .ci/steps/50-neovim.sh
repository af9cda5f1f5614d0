# shellcheck shell=bash
# The Neovim plugin: format, lint, types, help, and its specs in the oldest and newest Neovim.
conda nvim=0.12.2 stylua=2.5.2 lua-language-server=3.17.1
[ -x "$TOOLS/nvim-0.11/bin/nvim" ] || micromamba create -y -q -p "$TOOLS/nvim-0.11" -c conda-forge nvim=0.11.7
debian lua5.1 lua-busted lua-check
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export HERMES_ACP=$scratch/hermes-acp
go build -o "$HERMES_ACP" ./cmd/hermes-acp
cd editors/neovim || exit
"$TOOLS/stylua/bin/stylua" --check .
luacheck --quiet .
VIMRUNTIME=$TOOLS/nvim/share/nvim/runtime offline "$TOOLS/lua-language-server/bin/lua-language-server" \
  --check . --checklevel=Warning --logpath "$scratch"
offline "$TOOLS/nvim/bin/nvim" --clean -l scripts/help.lua
git diff --exit-code -- doc
for version in nvim nvim-0.11; do
  offline "$TOOLS/$version/bin/nvim" --clean -l spec/run.lua spec
done
