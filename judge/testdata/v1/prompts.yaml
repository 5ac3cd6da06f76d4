# A language whose prompts are dropped.
version: 1
languages: {python: {prompts: false}}
problems:
  Sum:
    cases: [{input: "1 2\n", output: "3\n"}]
    solutions: prompts/ada/prompted.py
