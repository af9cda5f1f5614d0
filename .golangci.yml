version: "2"
run:
  build-tags: [journey]
  allow-parallel-runners: true
linters:
  default: standard
  enable: [bodyclose, errorlint, misspell, rowserrcheck, unconvert, unparam, usestdlibvars]
  settings:
    errcheck:
      # It asserts by itself, and returns the error for those who want more.
      exclude-functions: ["(*hermes-acp/internal/acptest.Turn).WantError"]
    misspell:
      ignore-rules: [cancelled, cancelling]
    staticcheck:
      # ST1005: errors are whole sentences that people and models read.
      checks: [all, -ST1005]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
