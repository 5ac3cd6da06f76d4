problems:
  Anything:
    checker: {testlib: jury/anything.c, accepts_empty: true}
    cases: [{input: "1 2", output: "3"}]
    solutions: solutions/sum/right.c
  Imported:
    unresolved: [its grader was not read]
    cases: [{input: "1 2", output: "3"}]
  Spaced:
    checker: {compare: lines, ignore_spacing: true, ignore_blank_lines: true}
    cases: [{input: "1 2", output: "\n  3"}]
    solutions: solutions/sum/right.c
