version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - gocognit
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilnesserr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign

  settings:
    gocognit:
      min-complexity: 25
    nolintlint:
      require-explanation: true
      require-specific: true

    # Imports point one way:
    #   app → transport → resolvers, loaders → service, feed → timeline, stream, presence → store, cache → domain
    # Each rule shuts a layer out of the whole module, then lets in what lies below it.
    depguard:
      rules:
        domain:
          list-mode: lax
          files: ["**/internal/domain/**", "!$test"]
          deny: &module
            - pkg: github.com/parley/parley
              desc: imports point one way, as .golangci.yml draws it
        leaves:
          list-mode: lax
          files: ["**/internal/auth/**", "**/internal/metrics/**", "**/internal/share/**", "!$test"]
          deny: *module
          allow:
            - github.com/parley/parley/internal/domain
        adapters:
          list-mode: lax
          files: ["**/internal/store/**", "**/internal/cache/**", "!$test"]
          deny: *module
          allow:
            - github.com/parley/parley/internal/domain
            - github.com/parley/parley/internal/auth
            - github.com/parley/parley/internal/metrics
            - github.com/parley/parley/internal/share
        streams:
          list-mode: lax
          files: ["**/internal/timeline/**", "**/internal/stream/**", "**/internal/presence/**", "!$test"]
          deny: *module
          allow:
            - github.com/parley/parley/internal/domain
            - github.com/parley/parley/internal/auth
            - github.com/parley/parley/internal/metrics
            - github.com/parley/parley/internal/share
            - github.com/parley/parley/internal/store
            - github.com/parley/parley/internal/cache
            - github.com/parley/parley/internal/timeline
            - github.com/parley/parley/internal/stream
            - github.com/parley/parley/internal/presence
        services:
          list-mode: lax
          files: ["**/internal/service/**", "**/internal/archive/**", "**/internal/demo/**", "!$test"]
          deny: *module
          allow:
            - github.com/parley/parley/internal/domain
            - github.com/parley/parley/internal/auth
            - github.com/parley/parley/internal/metrics
            - github.com/parley/parley/internal/share
            - github.com/parley/parley/internal/store
            - github.com/parley/parley/internal/cache
            - github.com/parley/parley/internal/timeline
            - github.com/parley/parley/internal/stream
            - github.com/parley/parley/internal/presence
            - github.com/parley/parley/internal/service
            - github.com/parley/parley/internal/archive
        feed:
          list-mode: lax
          files: ["**/internal/feed/**", "!$test"]
          deny: *module
          allow:
            - github.com/parley/parley/internal/domain
            - github.com/parley/parley/internal/share
        graphql:
          list-mode: lax
          files: ["**/resolvers/**", "**/loaders/**", "**/graph/**", "!$test"]
          deny: *module
          allow:
            - github.com/parley/parley/internal/domain
            - github.com/parley/parley/internal/auth
            - github.com/parley/parley/internal/metrics
            - github.com/parley/parley/internal/share
            - github.com/parley/parley/internal/timeline
            - github.com/parley/parley/internal/stream
            - github.com/parley/parley/internal/presence
            - github.com/parley/parley/internal/service
            - github.com/parley/parley/internal/feed
            - github.com/parley/parley/graph
            - github.com/parley/parley/loaders
        transport:
          list-mode: lax
          files: ["**/internal/transport/**", "!$test"]
          deny: *module
          allow:
            - github.com/parley/parley/internal/domain
            - github.com/parley/parley/internal/auth
            - github.com/parley/parley/internal/metrics
            - github.com/parley/parley/internal/share
            - github.com/parley/parley/internal/timeline
            - github.com/parley/parley/internal/stream
            - github.com/parley/parley/internal/presence
            - github.com/parley/parley/internal/service
            - github.com/parley/parley/internal/feed
            - github.com/parley/parley/graph
            - github.com/parley/parley/loaders
            - github.com/parley/parley/resolvers
        product:
          list-mode: lax
          files: [$all, "!$test", "!**/internal/test*/**", "!**/e2e/**", "!**/bench/**"]
          deny:
            - pkg: github.com/parley/parley/internal/test
              desc: test support stays out of the binary

  exclusions:
    generated: strict
    presets: [comments, std-error-handling]
    paths: [node_modules]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/parley/parley]
  exclusions:
    paths: [node_modules]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
