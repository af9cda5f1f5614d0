# Run by scripts/release, which sets VERSION and writes the notices.
version: 2
project_name: hermes-acp
dist: dist/goreleaser

builds:
  - main: ./cmd/hermes-acp
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X hermes-acp/internal/version.Number={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    # The VSIX files are packed from these paths.
    hooks:
      post:
        - mkdir -p dist/binaries/{{ .Os }}_{{ .Arch }}
        - cp "{{ .Path }}" dist/binaries/{{ .Os }}_{{ .Arch }}/

archives:
  - name_template: "hermes-acp_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    builds_info: &anonymous
      owner: root
      group: root
    files:
      - { src: LICENSE, info: *anonymous }
      - { src: README.md, info: *anonymous }
      - { src: docs, info: *anonymous }
      - { src: dist/binaries/NOTICES.txt, strip_parent: true, info: *anonymous }
      - { src: "editors/neovim/{doc,lua,plugin}/**", dst: editors/neovim, info: *anonymous }

# A snapshot needs no tag and no remote, and publishes nothing.
snapshot:
  version_template: "{{ .Env.VERSION }}"
release:
  disable: true
changelog:
  disable: true
# scripts/release sums the archives together with the VSIX files.
checksum:
  disable: true
