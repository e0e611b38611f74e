version: "2"
run:
  build-tags: [slow]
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
