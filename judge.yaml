# The built-in archive. scripts/regenerate remakes the generated cases.
# A solution with an expectation other than AC is wrong on purpose, and its
# opening comment says how.
version: 1
missing_toolchain: skip
limits: {time: 2s, memory: 256MB}

problems:
  Block3Checkers:
    statement: cases/Block3Checkers/statement.md
    signature: int blockThem(vector<string> board)
    cases:
      - {path: cases/Block3Checkers/examples.jsonl, origin: statement}
      - {path: cases/Block3Checkers/generated.jsonl, origin: generated}
    generator: solutions/Block3Checkers/generator.go
    validator: solutions/Block3Checkers/validator.go
    reference: solutions/Block3Checkers/planar.go
    solutions:
      - {path: solutions/Block3Checkers/planar.cpp, expect: AC}
      - {path: solutions/Block3Checkers/planar.go, expect: AC}
      - {path: solutions/Block3Checkers/separators.go, expect: AC}
      - {path: solutions/Block3Checkers/no_penalty.go, expect: WA}
      - {path: solutions/Block3Checkers/two_cuts.cpp, expect: WA}
      - {path: solutions/Block3Checkers/side_walls.go, expect: WA}
      - {path: solutions/Block3Checkers/cap_five.go, expect: WA}
      - {path: solutions/Block3Checkers/brute_force.go, expect: TLE}

  Balance:
    statement: cases/Balance/statement.md
    signature: string canTransform(vector<string> initial, vector<string> target)
    cases:
      - {path: cases/Balance/examples.jsonl, origin: statement}
      - {path: cases/Balance/generated.jsonl, origin: generated}
    generator: solutions/Balance/generator.go
    validator: solutions/Balance/validator.go
    reference: solutions/Balance/tree.go
    solutions:
      - {path: solutions/Balance/tree.cpp, expect: AC}
      - {path: solutions/Balance/tree.go, expect: AC}
      - {path: solutions/Balance/tree.java, expect: AC}
      - {path: solutions/Balance/tree.py, expect: AC}
      - {path: solutions/Balance/contours.go, expect: AC}
      - {path: solutions/Balance/count.cpp, expect: WA}
      - {path: solutions/Balance/ordered_children.go, expect: WA}
      - {path: solutions/Balance/no_surround.go, expect: WA}
      - {path: solutions/Balance/dot_is_white.go, expect: WA}
      - {path: solutions/Balance/match_table.go, expect: MLE}

  CCHECKER:
    statement: cases/CCHECKER/statement.md
    limits: {time: 1s, memory: 1536MB, source: 50000B}
    cases:
      - {path: cases/CCHECKER/examples, origin: statement}
      - {path: cases/CCHECKER/generated, origin: generated}
    generator: solutions/CCHECKER/generator.go
    validator: solutions/CCHECKER/validator.go
    reference: solutions/CCHECKER/bfs.go
    solutions:
      - {path: solutions/CCHECKER/union_find.cpp, expect: AC}
      - {path: solutions/CCHECKER/bfs.go, expect: AC}
      - {path: solutions/CCHECKER/closure.go, expect: AC}
      - {path: solutions/CCHECKER/dfs.c, expect: AC}
      - {path: solutions/CCHECKER/dfs.rs, expect: AC}
      - {path: solutions/CCHECKER/bfs.js, expect: AC}
      - {path: solutions/CCHECKER/four_directions.go, expect: WA}
      - {path: solutions/CCHECKER/row_wrap.go, expect: WA}
      - {path: solutions/CCHECKER/stay_in_place.go, expect: WA}
      - {path: solutions/CCHECKER/low_ties.py, expect: WA}
      - {path: solutions/CCHECKER/single_jump.go, expect: WA}
      - {path: solutions/CCHECKER/unchecked_landing.go, expect: RE}
