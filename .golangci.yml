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
    #   app → transport → engine, resolvers, graph, loaders → fanout, answer → service, session, signin, mail, feed, archive
    #       → commit, access, timeline, stream, presence, changelog, search, webhook
    #       → store, cache → auth, batch, budget, markup, memo, metrics, scope → domain
    # Each rule shuts a layer out of the whole module, then lets in itself and what lies below it.
    depguard:
      rules:
        domain:
          list-mode: lax
          files: ["**/internal/domain/**", "!$test"]
          deny: &module
            - pkg: github.com/parley/parley
              desc: imports point one way, as .golangci.yml draws it
        basics:
          list-mode: lax
          files: ["**/internal/auth/**", "**/internal/batch/**", "**/internal/budget/**", "**/internal/markup/**", "**/internal/memo/**", "**/internal/metrics/**", "**/internal/panics/**", "**/internal/scope/**", "!$test"]
          deny: *module
          allow:
            - github.com/parley/parley/internal/domain
            - github.com/parley/parley/internal/auth
            - github.com/parley/parley/internal/batch
            - github.com/parley/parley/internal/budget
            - github.com/parley/parley/internal/markup
            - github.com/parley/parley/internal/memo
            - github.com/parley/parley/internal/metrics
            - github.com/parley/parley/internal/panics
            - github.com/parley/parley/internal/scope
        adapters:
          list-mode: lax
          files: ["**/internal/store/**", "**/internal/cache/**", "!$test"]
          deny: *module
          allow:
            - github.com/parley/parley/internal/domain
            - github.com/parley/parley/internal/auth
            - github.com/parley/parley/internal/batch
            - github.com/parley/parley/internal/budget
            - github.com/parley/parley/internal/markup
            - github.com/parley/parley/internal/memo
            - github.com/parley/parley/internal/metrics
            - github.com/parley/parley/internal/panics
            - github.com/parley/parley/internal/scope
            - github.com/parley/parley/internal/store
            - github.com/parley/parley/internal/cache
        core:
          list-mode: lax
          files: ["**/internal/access/**", "**/internal/commit/**", "**/internal/live/**", "**/internal/presence/**", "**/internal/stream/**", "**/internal/timeline/**", "**/internal/changelog/**", "**/internal/search/**", "**/internal/webhook/**", "!$test"]
          deny: *module
          allow:
            - github.com/parley/parley/internal/domain
            - github.com/parley/parley/internal/auth
            - github.com/parley/parley/internal/batch
            - github.com/parley/parley/internal/budget
            - github.com/parley/parley/internal/markup
            - github.com/parley/parley/internal/memo
            - github.com/parley/parley/internal/metrics
            - github.com/parley/parley/internal/panics
            - github.com/parley/parley/internal/scope
            - github.com/parley/parley/internal/store
            - github.com/parley/parley/internal/cache
            - github.com/parley/parley/internal/access
            - github.com/parley/parley/internal/commit
            - github.com/parley/parley/internal/live
            - github.com/parley/parley/internal/presence
            - github.com/parley/parley/internal/stream
            - github.com/parley/parley/internal/timeline
            - github.com/parley/parley/internal/changelog
            - github.com/parley/parley/internal/search
            - github.com/parley/parley/internal/webhook
        services:
          list-mode: lax
          files: ["**/internal/archive/**", "**/internal/demo/**", "**/internal/service/**", "**/internal/session/**", "**/internal/signin/**", "**/internal/mail/**", "**/internal/feed/**", "**/internal/webpage/**", "!$test"]
          deny: *module
          allow:
            - github.com/parley/parley/internal/domain
            - github.com/parley/parley/internal/auth
            - github.com/parley/parley/internal/batch
            - github.com/parley/parley/internal/budget
            - github.com/parley/parley/internal/markup
            - github.com/parley/parley/internal/memo
            - github.com/parley/parley/internal/metrics
            - github.com/parley/parley/internal/panics
            - github.com/parley/parley/internal/scope
            - github.com/parley/parley/internal/store
            - github.com/parley/parley/internal/cache
            - github.com/parley/parley/internal/access
            - github.com/parley/parley/internal/commit
            - github.com/parley/parley/internal/live
            - github.com/parley/parley/internal/presence
            - github.com/parley/parley/internal/stream
            - github.com/parley/parley/internal/timeline
            - github.com/parley/parley/internal/changelog
            - github.com/parley/parley/internal/search
            - github.com/parley/parley/internal/webhook
            - github.com/parley/parley/internal/archive
            - github.com/parley/parley/internal/demo
            - github.com/parley/parley/internal/service
            - github.com/parley/parley/internal/session
            - github.com/parley/parley/internal/signin
            - github.com/parley/parley/internal/mail
            - github.com/parley/parley/internal/webpage
        answers:
          list-mode: lax
          files: ["**/internal/answer/**", "**/internal/fanout/**", "!$test"]
          deny: *module
          allow:
            - github.com/parley/parley/internal/domain
            - github.com/parley/parley/internal/auth
            - github.com/parley/parley/internal/batch
            - github.com/parley/parley/internal/budget
            - github.com/parley/parley/internal/markup
            - github.com/parley/parley/internal/memo
            - github.com/parley/parley/internal/metrics
            - github.com/parley/parley/internal/panics
            - github.com/parley/parley/internal/scope
            - github.com/parley/parley/internal/store
            - github.com/parley/parley/internal/cache
            - github.com/parley/parley/internal/access
            - github.com/parley/parley/internal/commit
            - github.com/parley/parley/internal/live
            - github.com/parley/parley/internal/presence
            - github.com/parley/parley/internal/stream
            - github.com/parley/parley/internal/timeline
            - github.com/parley/parley/internal/changelog
            - github.com/parley/parley/internal/search
            - github.com/parley/parley/internal/webhook
            - github.com/parley/parley/internal/archive
            - github.com/parley/parley/internal/demo
            - github.com/parley/parley/internal/service
            - github.com/parley/parley/internal/session
            - github.com/parley/parley/internal/signin
            - github.com/parley/parley/internal/mail
            - github.com/parley/parley/internal/webpage
            - github.com/parley/parley/internal/answer
            - github.com/parley/parley/internal/fanout
        graphql:
          list-mode: lax
          files: ["**/graph/**", "**/loaders/**", "**/resolvers/**", "**/internal/engine/**", "!$test"]
          deny: *module
          allow:
            - github.com/parley/parley/internal/domain
            - github.com/parley/parley/internal/auth
            - github.com/parley/parley/internal/batch
            - github.com/parley/parley/internal/budget
            - github.com/parley/parley/internal/markup
            - github.com/parley/parley/internal/memo
            - github.com/parley/parley/internal/metrics
            - github.com/parley/parley/internal/panics
            - github.com/parley/parley/internal/scope
            - github.com/parley/parley/internal/access
            - github.com/parley/parley/internal/live
            - github.com/parley/parley/internal/presence
            - github.com/parley/parley/internal/stream
            - github.com/parley/parley/internal/timeline
            - github.com/parley/parley/internal/changelog
            - github.com/parley/parley/internal/search
            - github.com/parley/parley/internal/webhook
            - github.com/parley/parley/internal/service
            - github.com/parley/parley/internal/session
            - github.com/parley/parley/internal/signin
            - github.com/parley/parley/internal/mail
            - github.com/parley/parley/internal/webpage
            - github.com/parley/parley/internal/answer
            - github.com/parley/parley/internal/fanout
            - github.com/parley/parley/graph
            - github.com/parley/parley/loaders
            - github.com/parley/parley/resolvers
            - github.com/parley/parley/internal/engine
        transport:
          list-mode: lax
          files: ["**/internal/transport/**", "!$test"]
          deny:
            - pkg: github.com/parley/parley/internal/app
              desc: imports point one way, as .golangci.yml draws it
            - pkg: github.com/parley/parley/internal/store
              desc: a protocol reaches data only through the engine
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
