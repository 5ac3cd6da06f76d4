# An optimisation contest.
version: 1
problems:
  Sum:
    objective: max
    order: relative
    cases: {input: "1 2\n", output: "3\n"}
    solutions: solutions/sum/right.c
