# shellcheck shell=bash
# The README's test command, with the race detector in the tests and in the binary that they drive.
debian zsh fish bubblewrap python3
offline go test -race -timeout 20m ./...
