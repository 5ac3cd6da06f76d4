# Every key of version 1.
version: 1
missing_toolchain: skip
limits: &limits
  time: 2s
  wall: 10s
  memory: 256MB
  output: 1MB
  source: 64KB
  processes: 1
  compile_time: 1m
  checker_time: 10s
sandbox:
  read: [lib]
  write: notes
  env: [TZ, MODE=fast]
languages:
  c99:
    base: c
    program: gcc
    flags: [-O1, -std=gnu99, "-I{project}/lib"]
    env: {DIALECT: c99}
    time_factor: 1.5
    memory_allowance: 16MB
  absent:
    extensions: [.absent]
    compile: [no-such-compiler, "{source}", -o, "{exe}"]
    run: "{exe}"
    out_of_memory: [no room]
    hello: say hello
problems:
  Sum:
    statement: cases/sum.md
    limits: {<<: *limits, time: 1500ms}
    checker: tokens
    cases:
      - {path: cases/sum, origin: statement}
      - cases/sum.jsonl
      - {name: zeros, input: "007 0\n", output: 7, origin: inline}
      - {input: "-1 1\n", output: "0\n"}
    generator: {path: jury/generator, language: c, entry: generate.c}
    validator: jury/validate.c
    reference: solutions/sum/right.c
    solutions:
      - solutions/sum/r*.c
      - {path: solutions/sum/parts, language: c99, entry: start.c}
      - {path: solutions/sum/narrow.c, expect: [WA, TLE], permit: RE}
      - {path: solutions/sum/broken.txt, language: c, expect: CE}
      - solutions/sum/skipped.absent
  Class:
    class: Adder
    signature: long long add(long long a, int b, double c, bool d, char e)
    cases:
      - cases/class.jsonl
      - {name: inline, args: [1, 2, 0.5, false, "x"], expected: 3}
    solutions: [solutions/other/adder.cpp, {path: solutions/other/wrong_adder.cpp, expect: WA}]
  Lists:
    signature: String[] pick(String[] words, int[][] places)
    cases: cases/lists.jsonl
    solutions: solutions/other/lists.cpp
  Near:
    checker: {compare: tokens, ignore_case: true, tolerance: 1e-3}
    cases: {input: "1 2\n", output: "3.0001\n"}
    solutions: solutions/sum/right.c
  Files:
    checker: {absolute_tolerance: 0.5, relative_tolerance: 1e-6}
    files: {input: input.txt, output: output.txt}
    grader: [grader/grader.c]
    cases: {input: "1 2\n", output: "3.25\n"}
    solutions: solutions/other/add.c
  Scored:
    checker: {testlib: jury/check, language: c, entry: check.c, args: ["10"], full_score: 10}
    objective: max
    cases:
      - {name: small, input: "1 2\n", output: "3\n"}
      - {name: half, input: "2 2\n", output: "4\n", checker_args: ["5"]}
      - {name: large, input: "4000000000 1\n", output: "4000000001\n"}
    groups:
      first: {cases: small, points: 20, rule: all}
      second: {cases: [half, "l*"], points: 80, rule: sum, needs: [first]}
    solutions:
      - {path: solutions/sum/right.c, score: 80}
      - {path: solutions/sum/narrow.c, score: [30, .inf]}
  Talk:
    interactor: {icpc: jury/interact.c}
    passes: 2
    cases: {name: only, input: "4000000000 1\n"}
    solutions:
      - solutions/sum/right.c
      - {path: solutions/sum/narrow.c, expect: WA}
