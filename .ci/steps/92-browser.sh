# shellcheck shell=bash
# The browser tools, in Debian's Chromium on local pages.
debian chromium
offline go test -count 1 -tags journey ./journeys -run '^TestBrowser'
