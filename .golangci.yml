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
    # Imports point from the views to the engines to the parts, never back.
    depguard:
      rules:
        terminal:
          files: ["!**/tui/**"]
          deny:
            - {pkg: charm.land/bubbletea, desc: only tui imports Bubble Tea}
            - {pkg: charm.land/bubbles, desc: only tui imports Bubble Tea}
            - {pkg: charm.land/huh, desc: only tui imports Bubble Tea}
        below-the-views:
          files: ["!**/cmd/**", "!**/tui/**"]
          deny:
            - {pkg: github.com/helix-bench/helix-bench/tui, desc: only cmd imports the workbench}
            - {pkg: github.com/spf13/cobra, desc: only cmd reads flags}
        parts:
          files:
            - "!**/cmd/**"
            - "!**/tui/**"
            - "!**/tapes/**"
            - "!**/internal/doctor/**"
            - "!**/internal/lint/**"
            - "!**/internal/qa/**"
            - "!**/internal/release/**"
            - "!**/internal/report/**"
            - "!**/internal/sweep/**"
            - "!**/internal/tdd/**"
          deny:
            - {pkg: github.com/helix-bench/helix-bench/tapes, desc: a part imports no engine}
            - {pkg: github.com/helix-bench/helix-bench/internal/doctor, desc: a part imports no engine}
            - {pkg: github.com/helix-bench/helix-bench/internal/lint, desc: a part imports no engine}
            - {pkg: github.com/helix-bench/helix-bench/internal/qa, desc: a part imports no engine}
            - {pkg: github.com/helix-bench/helix-bench/internal/release, desc: a part imports no engine}
            - {pkg: github.com/helix-bench/helix-bench/internal/report, desc: a part imports no engine}
            - {pkg: github.com/helix-bench/helix-bench/internal/sweep, desc: a part imports no engine}
            - {pkg: github.com/helix-bench/helix-bench/internal/tdd, desc: a part imports no engine}
        checks:
          files: ["**/verify/**", "!$test"]
          deny:
            - {pkg: github.com/helix-bench/helix-bench/scenarios, desc: a suite's data reaches a check as arguments}
            - {pkg: os, desc: checks do no I/O}
            - {pkg: net/http, desc: checks do no I/O}

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
