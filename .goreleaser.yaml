version: 2
project_name: helix-bench

before:
  hooks:
    - sh -c 'mkdir -p .completions && for shell in bash zsh fish; do go run ./cmd/helix-bench completion $shell >.completions/helix-bench.$shell || exit; done'

builds:
  - main: ./cmd/helix-bench
    env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    ldflags: -s -w -X main.released={{.Version}}
    flags: [-trimpath]
    mod_timestamp: "{{.CommitTimestamp}}"

archives:
  - formats: [tar.gz]
    name_template: "{{.ProjectName}}_{{.Version}}_{{.Os}}_{{.Arch}}"
    files:
      - LICENSE
      - README.md
      - docs/*.md
      - docs/examples/Dockerfile
      - {src: .completions/*, dst: completions}

checksum:
  name_template: checksums.txt

release:
  draft: true

changelog:
  disable: true
