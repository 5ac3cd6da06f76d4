# A change that removes things on purpose.
version: 1
removed:
  - {problem: Sum, solution: solutions/sum/old.c, reason: It was replaced}
  - {problem: Sum, case: "large/*"}
  - {problem: Product}
problems:
  Sum:
    cases: {input: "1 2\n", output: "3\n"}
    solutions: solutions/sum/right.c
