# A test program.
version: 1
problems:
  Twice:
    prefix: tests/start.cpp
    tests: tests/check.cpp
    solutions:
      - solutions/twice/right.cpp
      - {path: solutions/twice/square.cpp, expect: WA}
