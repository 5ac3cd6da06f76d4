# A checker in CMS's convention.
version: 1
problems:
  Sum:
    checker: {cms: jury/cms.c}
    cases:
      - {input: "1 2\n", output: "3\n"}
      - {input: "4000000000 1\n", output: "4000000001\n"}
    solutions:
      - solutions/sum/right.c
      - {path: solutions/sum/narrow.c, expect: WA}
