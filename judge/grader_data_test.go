package judge_test

import (
	"testing"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

func TestAGradersDataIsInTheWorkingFolder(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "gcc", "python3")
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": `
problems:
  Batch: {grader: words.txt, cases: &cases [{input: "1", output: hello}, {input: "2", output: hello}], solutions: [a.c, a.py]}
  Talk: {grader: words.txt, interactor: {icpc: talk}, cases: *cases, solutions: a.c}
  Named: {grader: [words.txt, out.txt], files: {output: out.txt}, cases: *cases, solutions: named.py}
`,
		"out.txt":  "an example",
		"a.c":      "#include <stdio.h>\nint main(void) { char word[9]; fscanf(fopen(\"words.txt\", \"r\"), \"%8s\", word); puts(word); }",
		"a.py":     `print(open("words.txt").read())`,
		"named.py": `print(open("words.txt").read(), file=open("out.txt", "w"))`,
		"talk":     "#!/bin/sh\nread word; test $word = hello && exit 42; exit 43\n",
	})
	// The last run takes its builds from the cache.
	for _, step := range [][2]string{{"hello", "AC AC"}, {"other", "WA WA"}, {"hello", "AC AC"}} {
		p.Write(judgetest.Files{"words.txt": step[0]})
		for _, result := range p.Run(judge.Options{Rerun: true}).Results {
			if got := judgetest.Verdicts(result); got != step[1] {
				t.Errorf("%s, %s: got %s, want %s\n%s", result.Problem, result.Solution, got, step[1], judgetest.Explanation(&result))
			}
		}
	}
}
