version: "3"

vars:
  CLANG: clang-22 clang-tools-22 llvm-22 libomp-22-dev

tasks:
  default:
    silent: true
    cmd: '"{{.TASK_EXE}}" --list'

  setup:
    desc: Install the compilers and the offload runtime that the tests need
    run: once
    silent: true
    cmd: .ci/packages {{.CLANG}} flang-22 lld-22 liboffload-22-dev clang-19 clang-tools-19 llvm-19 cmake make procps

  build:
    desc: Build bin/omplens
    run: once
    cmd: CGO_ENABLED=0 go build -trimpath -o bin/omplens ./cmd/omplens

  demo:
    desc: Build, install clang if it is missing, and check an example
    deps: [build]
    vars:
      # The example has findings, so 1 is the status of a check that worked.
      CHECK: bin/omplens check testdata/demo
    cmds:
      - silent: true
        cmd: "{{.CHECK}} >/dev/null 2>&1 || [ $? = 1 ] || .ci/packages {{.CLANG}}"
      - "{{.CHECK}} || [ $? = 1 ]"

  lint:
    desc: Run the linters
    cmd: '"$(.ci/tool golangci-lint)" run'

  test:
    desc: Install what is missing, lint, and run all the tests
    env:
      RAPID_SEED: 1 # the property tests'; plain `go test` draws a new one
    cmds:
      - task: setup
      - task: lint
      # Go's test cache does not notice a new compiler.
      - go test -count=1 -timeout=30m ./...

  bench:
    desc: Time an edit's diagnostics beside the compiler's remarks (./task bench -- [FILE...] [-- FLAGS...])
    cmds:
      - task: setup
      - task: build
      - go build -o bin/bench ./cmd/bench
      - cd {{shellQuote .USER_WORKING_DIR}} && {{shellQuote .ROOT_DIR}}/bin/bench {{.CLI_ARGS}}
