# The comparisons of the ICPC's default validator.
version: 1
problems:
  Sum:
    checker: {ignore_case: ascii, numeric: true}
    cases:
      - {input: "1 2\n", output: "3.00\n"}
      - {input: "4000000000 1\n", output: "4.000000001E9\n"}
    solutions:
      - solutions/sum/right.c
      - {path: solutions/sum/narrow.c, expect: WA}
