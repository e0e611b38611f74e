version: "2"
linters:
  default: standard
  enable:
  - bodyclose
  - errorlint
  - gochecknoglobals
  - gochecknoinits
  - misspell
  - nolintlint
  - unconvert
  - unparam
  - usestdlibvars
formatters:
  enable:
  - gofmt
  - goimports
  settings:
    goimports:
      local-prefixes: [github.com/stillpod/stillpod]
