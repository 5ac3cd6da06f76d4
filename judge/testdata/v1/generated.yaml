library_checker: generated/clone
missing_cases: skip
problems:
  Sum:
    reference: generated/sum.py
    solutions: generated/sum.py
    cases:
      - {generator: generated/echo.py, args: [1000, "{seed}"], seeds: 0-1, name: big}
      - {path: generated/1.in, answers: reference}
