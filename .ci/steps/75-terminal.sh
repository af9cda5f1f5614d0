# shellcheck shell=bash
# `hermes-acp chat` in tmux, and in xterm with a real clipboard.
debian tmux xvfb xterm xclip xdotool imagemagick fonts-dejavu-core
offline go test -count 1 -tags journey ./journeys -run '^TestTerminal'
