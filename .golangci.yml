version: "2"
run:
  allow-parallel-runners: true
  build-tags: [shipped]
linters:
  default: standard
  enable: [copyloopvar, depguard, errorlint, gocognit, gocritic, intrange, misspell, nilerr, nolintlint, revive, unconvert, unparam, usetesting]
  settings:
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    errcheck:
      # Messages to the terminal have nowhere else to report a failure.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    # The import directions of docs/architecture.md.
    depguard:
      rules:
        leaves:
          files: ["**/units/*.go", "**/input/*.go", "**/display/*.go", "**/internal/**", "!$test"]
          list-mode: lax
          allow: [handeye/units, handeye/internal]
          deny: [{pkg: handeye/, desc: a leaf imports only units and internal}]
        model:
          files: ["**/model/**", "!$test"]
          list-mode: lax
          allow: [handeye/units, handeye/input$, handeye/display$, handeye/internal, handeye/model]
          deny: [{pkg: handeye/, desc: model imports only the leaves}]
        protocol:
          files: ["**/protocol/**", "!$test"]
          list-mode: lax
          allow: [handeye/units, handeye/input$, handeye/display$, handeye/internal/tomlfile, handeye/internal/table, handeye/model, handeye/protocol]
          deny:
            - {pkg: handeye/, desc: a task imports only model and the leaves}
            - {pkg: os, desc: a task reads no file or device}
        sessions:
          files: ["**/sessions/**", "!$test"]
          list-mode: lax
          allow: [handeye/units, handeye/input$, handeye/display$, handeye/internal, handeye/model, handeye/protocol, handeye/sessions]
          deny: [{pkg: handeye/, desc: drivers and surfaces are plugged in by cmd}]
        drivers:
          files: ["**/input/*/**", "!**/input/simulated/**", "!$test"]
          list-mode: lax
          allow: [handeye/units, handeye/input, handeye/display$, handeye/internal]
          deny: [{pkg: handeye/, desc: a driver imports only the leaves and other drivers}]
        simulated:
          files: ["**/input/simulated/**", "!$test"]
          list-mode: lax
          allow: [handeye/units, handeye/input$, handeye/input/simulated, handeye/display$, handeye/internal, handeye/model]
          deny: [{pkg: handeye/, desc: a simulated participant knows nothing of the task}]
        outputs:
          files: ["**/display/*/**", "!$test"]
          list-mode: lax
          allow: [handeye/units, handeye/input$, handeye/display, handeye/internal]
          deny: [{pkg: handeye/, desc: an output imports only the leaves and other outputs}]
        cgo:
          files: ["$all", "!**/display/*/**"]
          list-mode: lax
          deny:
            - {pkg: C$, desc: cgo stays below display}
            - {pkg: github.com/go-gl/gl/, desc: cgo stays below display}
            - {pkg: github.com/go-gl/glfw, desc: cgo stays below display}
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [handeye]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
