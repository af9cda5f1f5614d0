# shellcheck shell=bash
conda golangci-lint=2.12.2
go mod tidy -diff
go vet -tags journey ./...
"$TOOLS/golangci-lint/bin/golangci-lint" run --timeout 10m
for system in darwin/arm64 windows/amd64; do
  CGO_ENABLED=0 GOOS=${system%/*} GOARCH=${system#*/} go build -o /dev/null ./cmd/hermes-acp
done
