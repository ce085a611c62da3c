version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - exhaustive
    - gocritic
    - gocyclo
    - intrange
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        # Errors on writing to a terminal or a buffer show later, or cannot be reported.
        - fmt.Fprintf
        - fmt.Fprintln
        # Its result is the error that was expected.
        - github.com/tensorscope/tensorscope/internal/testkit/check.As
    exhaustive:
      default-signifies-exhaustive: true
      ignore-types: protowire\.Number
    gocyclo:
      min-complexity: 20
  exclusions:
    rules:
      # A deferred clean-up of something that was only read, or is being given up.
      - linters: [errcheck]
        source: '^\s*defer (\w+(\.\w+)*\.Close\(\)|os\.RemoveAll\(\w+\))$'

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/tensorscope]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
