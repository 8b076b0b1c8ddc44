version: "2"

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - gocritic
    - nolintlint
    - revive
    - unconvert
    - usetesting
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    # Imports flow one way: see docs/architecture.md. Tests may cross layers to reach a real compiler.
    depguard:
      rules:
        processes:
          files: ["!$test", "!${base-path}/device/**", "!${base-path}/cmd/bench/**", "!${base-path}/lsp/lsptest/**"]
          deny:
            - { pkg: os/exec, desc: only device starts processes }
        device:
          files: ["${base-path}/device/**", "!$test"]
          deny:
            - { pkg: omplens/outline, desc: device imports no other layer }
            - { pkg: omplens/analysis, desc: device imports no other layer }
            - { pkg: omplens/lsp, desc: device imports no other layer }
        outline:
          files: ["${base-path}/outline/**", "!$test"]
          deny:
            - { pkg: omplens/device, desc: outline is pure functions of text }
            - { pkg: omplens/analysis, desc: outline knows no rules }
            - { pkg: omplens/lsp, desc: outline knows no protocol }
        analysis:
          files: ["${base-path}/analysis/**", "!${base-path}/analysis/workspace/**", "!$test"]
          deny:
            - { pkg: omplens/device, desc: only analysis/workspace calls device }
            - { pkg: omplens/analysis/workspace, desc: the workspace calls the rules }
            - { pkg: omplens/outline/raise/clang, desc: rules do not know which compiler made the IR }
            - { pkg: omplens/outline/raise/flang, desc: rules do not know which compiler made the IR }
        protocol:
          files: ["!$test", "!${base-path}/lsp/**", "!${base-path}/cmd/**"]
          deny:
            - { pkg: go.lsp.dev, desc: only the outermost layers know LSP }
            - { pkg: omplens/lsp, desc: only the outermost layers know LSP }
        front-ends:
          files: ["${base-path}/lsp/**", "${base-path}/cmd/omplens/**", "!$test"]
          deny:
            - { pkg: omplens/device, desc: go through analysis/workspace }
            - { pkg: omplens/outline$, desc: go through analysis/workspace }
            - { pkg: omplens/outline/ir, desc: go through analysis/workspace }
            - { pkg: omplens/outline/raise, desc: go through analysis/workspace }
            - { pkg: omplens/analysis/flow, desc: go through analysis/workspace }

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  allow-parallel-runners: true
