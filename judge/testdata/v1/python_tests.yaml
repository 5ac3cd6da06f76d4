# Python tests, in their own process and in the solution's.
problems:
  Isolated:
    tests: python_tests/check.py
    solutions: python_tests/right.py
  Shared:
    tests: python_tests/check.py
    shared_process: true
    solutions:
      - python_tests/right.py
      - {path: python_tests/dies.py, expect: RE}
