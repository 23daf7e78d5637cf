version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gochecknoglobals
    - gochecknoinits
    - gocognit
    - gocritic
    - modernize
    - nolintlint
    - revive
    - thelper
    - unconvert
    - unparam
    - usetesting
  settings:
    gocognit:
      min-complexity: 25
    nolintlint:
      require-explanation: true
      require-specific: true
    errcheck:
      exclude-functions:
        - (io.Closer).Close
        - (*os.File).Close
        - (*os.Root).Close
        - (io/fs.File).Close
        - (io.ReadCloser).Close
        - os.RemoveAll
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    # A package may import only what its folder's rule allows. docs/architecture.md draws the layers.
    depguard:
      rules:
        views-only:
          files: ["!**/cmd/**", "!**/tui/**"]
          deny:
            - {pkg: github.com/spf13/cobra, desc: only cmd reads flags}
        terminal:
          files: ["!**/tui/**"]
          deny:
            - {pkg: charm.land/bubbletea, desc: only tui imports Bubble Tea}
            - {pkg: charm.land/bubbles, desc: only tui imports Bubble Tea}
            - {pkg: charm.land/huh, desc: only tui imports Bubble Tea}
        system:
          files: ["**/internal/system/**", "!$test"]
          list-mode: lax
          deny: &the-rest
            - {pkg: github.com/helix-bench/helix-bench, desc: it is in no layer below this folder}
          allow:
            - github.com/helix-bench/helix-bench/internal/system
        format:
          files: ["**/internal/format/**", "**/fixtures/**", "!$test"]
          list-mode: lax
          deny: *the-rest
          allow:
            - github.com/helix-bench/helix-bench/internal/system
            - github.com/helix-bench/helix-bench/internal/format
        agent:
          files: ["**/internal/agent/**", "**/internal/config/**", "!$test"]
          list-mode: lax
          deny: *the-rest
          allow:
            - github.com/helix-bench/helix-bench/internal/system
            - github.com/helix-bench/helix-bench/internal/format
            - github.com/helix-bench/helix-bench/internal/agent
        artifact:
          files: ["**/internal/artifact/**", "!$test"]
          list-mode: lax
          deny: *the-rest
          allow:
            - github.com/helix-bench/helix-bench/internal/system
            - github.com/helix-bench/helix-bench/internal/format
            - github.com/helix-bench/helix-bench/internal/artifact
        project:
          files: ["**/internal/project/**", "!$test"]
          list-mode: lax
          deny: *the-rest
          allow:
            - github.com/helix-bench/helix-bench/internal/system
            - github.com/helix-bench/helix-bench/internal/format
            - github.com/helix-bench/helix-bench/internal/agent
            - github.com/helix-bench/helix-bench/internal/project
        verify:
          files: ["**/verify/**", "!$test"]
          list-mode: lax
          deny: *the-rest
          allow:
            - github.com/helix-bench/helix-bench/internal/system
            - github.com/helix-bench/helix-bench/internal/format
            - github.com/helix-bench/helix-bench/internal/agent
            - github.com/helix-bench/helix-bench/internal/artifact
            - github.com/helix-bench/helix-bench/verify
        suite-and-store:
          files: ["**/scenarios/**", "**/recordings/**", "!$test"]
          list-mode: lax
          deny: *the-rest
          allow:
            - github.com/helix-bench/helix-bench/internal/system
            - github.com/helix-bench/helix-bench/internal/format
            - github.com/helix-bench/helix-bench/internal/agent
            - github.com/helix-bench/helix-bench/internal/artifact
            - github.com/helix-bench/helix-bench/verify
            - github.com/helix-bench/helix-bench/fixtures
        lint:
          files: ["**/internal/lint/**", "!$test"]
          list-mode: lax
          deny: *the-rest
          allow:
            - github.com/helix-bench/helix-bench/internal/system
            - github.com/helix-bench/helix-bench/internal/format
            - github.com/helix-bench/helix-bench/internal/agent
            - github.com/helix-bench/helix-bench/internal/artifact
            - github.com/helix-bench/helix-bench/verify
            - github.com/helix-bench/helix-bench/scenarios
            - github.com/helix-bench/helix-bench/internal/config
            - github.com/helix-bench/helix-bench/internal/lint
        bench:
          files: ["**/internal/bench/**", "!$test"]
          list-mode: lax
          deny: *the-rest
          allow:
            - github.com/helix-bench/helix-bench/internal/system
            - github.com/helix-bench/helix-bench/internal/format
            - github.com/helix-bench/helix-bench/internal/agent
            - github.com/helix-bench/helix-bench/internal/artifact
            - github.com/helix-bench/helix-bench/internal/config
            - github.com/helix-bench/helix-bench/verify
            - github.com/helix-bench/helix-bench/scenarios
            - github.com/helix-bench/helix-bench/recordings
            - github.com/helix-bench/helix-bench/internal/lint
            - github.com/helix-bench/helix-bench/internal/bench
        qa:
          files: ["**/internal/qa/**", "!$test"]
          list-mode: lax
          deny: *the-rest
          allow:
            - github.com/helix-bench/helix-bench/internal/system
            - github.com/helix-bench/helix-bench/internal/format
            - github.com/helix-bench/helix-bench/internal/agent
            - github.com/helix-bench/helix-bench/internal/config
            - github.com/helix-bench/helix-bench/internal/project
            - github.com/helix-bench/helix-bench/internal/qa
        tdd:
          files: ["**/internal/tdd/**", "!$test"]
          list-mode: lax
          deny: *the-rest
          allow:
            - github.com/helix-bench/helix-bench/internal/agent/child
            - github.com/helix-bench/helix-bench/internal/agent/shellwrite
            - github.com/helix-bench/helix-bench/internal/system
            - github.com/helix-bench/helix-bench/internal/format
            - github.com/helix-bench/helix-bench/internal/artifact
            - github.com/helix-bench/helix-bench/internal/config
            - github.com/helix-bench/helix-bench/internal/project
            - github.com/helix-bench/helix-bench/internal/tdd
        tapes:
          files: ["**/tapes/**", "!$test"]
          deny:
            - {pkg: github.com/helix-bench/helix-bench/tui, desc: only cmd imports the workbench}
            - {pkg: github.com/helix-bench/helix-bench/internal/bench/doctor, desc: doctor asks tapes and not the other way round}
            - {pkg: github.com/helix-bench/helix-bench/internal/qa, desc: reels are of the bench}
            - {pkg: github.com/helix-bench/helix-bench/internal/tdd, desc: reels are of the bench}
        project-tabs:
          files: ["**/tui/internal/board/**", "**/tui/internal/stories/**", "!$test"]
          deny:
            - {pkg: github.com/helix-bench/helix-bench/internal/bench, desc: the QA and Board tabs need no bench}
        checks:
          files: ["**/verify/**", "!$test"]
          deny:
            - {pkg: os, desc: checks do no I/O}
            - {pkg: net/http, desc: checks do no I/O}
  exclusions:
    rules:
      - {linters: [gochecknoglobals], source: 'lazy\.MustCompile'} # as regexp.MustCompile is

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
