version: "2"
run:
  tests: true
  allow-parallel-runners: true
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - gosec
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
  settings:
    depguard:
      rules:
        json:
          files: ["$all", "!**/internal/jsonx/*.go"]
          deny:
            - pkg: github.com/goccy/go-json
              desc: only internal/jsonx imports the JSON library
        sdk:
          files: ["$all", "!$test", "!**/kick/mcp/**", "!**/kick/kicktest/*.go", "!**/cmd/kick/internal/toolclient/*.go", "!**/bench/**"]
          deny:
            - pkg: github.com/modelcontextprotocol/go-sdk
              desc: only kick/mcp, kick/kicktest and the CLI's client link go-sdk
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
    rules:
      # Tests hold made-up tokens, and start programs and read files of their own.
      - path: _test\.go
        linters: [gosec]
        text: "G(101|204|304|404)"
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
