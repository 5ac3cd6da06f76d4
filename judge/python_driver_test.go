package judge_test

import (
	"testing"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

func TestPythonDriversAndPy3Sources(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "python3")
	const add = "def add(a: int, b: int) -> int: return a + b\n"
	report := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": `
problems:
  OwnName: {grader: own, cases: &cases {input: "", output: 3}, solutions: add.py}
  Solution: {grader: [fixed/__main__.py, fixed/grader.py], cases: *cases, solutions: [add.py, add.py3]}
  Plain: {cases: *cases, solutions: plain.py3}
  Adder: {signature: "int add(int a, int b)", cases: {args: [1, 2], expected: 3}, solutions: class.py3}
`,
		"own/__main__.py":   "from add import add\nprint(add(1, 2))\n",
		"fixed/__main__.py": "import grader, solution\nprint(solution.add(*grader.ARGS))\n",
		"fixed/grader.py":   "ARGS = 1, 2\n",
		"add.py":            add,
		"add.py3":           add,
		"plain.py3":         "print(3)\n",
		"class.py3":         "class Adder:\n    def add(self, a: int, b: int) -> int: return a + b\n",
	}).Run(judge.Options{})
	if len(report.Results) != 5 {
		t.Fatalf("got %d results, want 5", len(report.Results))
	}
	for _, result := range report.Results {
		judgetest.ExpectVerdict(t, &result, judge.AC)
	}
}
