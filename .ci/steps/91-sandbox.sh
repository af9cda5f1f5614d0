# shellcheck shell=bash
# Real test suites in the sandbox, and the ssh backend against a local sshd.
debian bubblewrap openssh-client openssh-server python3-pytest bsdutils
# Other builds of Node bring their own npm, which Debian's conflicts with.
[ -x /usr/bin/npm ] || debian nodejs npm
mkdir -p /run/sshd
PATH=$(go env GOROOT)/bin:/usr/sbin:/usr/bin:/sbin:/bin offline go test -count 1 -tags journey ./journeys -run '^Test(Sandbox|SSH)'
