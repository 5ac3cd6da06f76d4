# An optimisation contest.
version: 1
problems:
  Sum:
    objective: max
    order: relative
    cases: {input: "1 2\n", output: "3\n"}
    solutions: solutions/sum/right.c
  Seeds:
    objective: min
    order: relative
    generator: jury/generator
    cases: {seeds: 1-3, size: 5}
    checker: {ahc: jury/vis.c}
    solutions:
      - {name: plain, path: solutions/sum/right.c}
      - {name: tuned, path: solutions/sum/right.c, args: [--rate, 0.5], env: {MODE: fast}}
  AtCoder:
    objective: max
    generator: {ahc: jury/ahc, language: c, entry: gen.c}
    cases: {seeds: 7}
    checker: {ahc: jury/vis.c}
    solutions: {path: solutions/sum/right.c, score: 8}
