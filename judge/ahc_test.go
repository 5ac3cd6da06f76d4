//go:build linux && !portable

package judge_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

func TestAHCChecker(t *testing.T) {
	t.Parallel()
	const vis = "#!/bin/sh\ninput=$1 output=$2; . ./$input\n"
	results := juryProject(t, "checker: {ahc: jury}, objective: max", vis,
		passes(`test "$(cat $output)" = ok && : >out.svg && echo Score = 1.5e-8`),
		passes(`echo Score = 1; printf 'Score = 2\r\n' >&2`),
		fails("echo 'out of range'; echo Score = 0", judge.WA, "out of range"),
		fails("echo 'out of range'; echo Score = 0; echo Score = 7", judge.WA, "out of range"),
		fails("echo 'out of range'; echo Score = 0; exit 101", judge.WA, "out of range"),
		passes("seq 20000; echo Score = 3; seq 20000"),
		fails("echo Usage: vis input output", judge.JE, "no line `Score = N`"),
		fails("echo 'token Score = 5'", judge.JE, "no line `Score = N`"),
		fails("echo Score = many", judge.JE, "not a number"),
		fails("echo Score = 5; exit 101", judge.JE, "code 101"),
	)
	if results[0].Mark.Value != 1.5e-8 || results[1].Mark.Value != 2 {
		t.Errorf("the marks are %v and %v", results[0].Mark, results[1].Mark)
	}
}

// ahcTester sends its input to the solution, and scores the number that comes back.
const ahcTester = `import subprocess, sys
%s
child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
print(order.strip(), file=child.stdin, flush=True)
reply = child.stdout.readline().strip()
if not reply:
    sys.exit("the solution ended early")
if not reply.isdigit():
    print("illegal reply", reply, file=sys.stderr)
print("a turn\n" * 20000, file=sys.stderr)
print("Score =", reply if reply.isdigit() else 0, file=sys.stderr)
print("a turn\n" * 20000, file=sys.stderr)
print("the solution's output\n" * 20000)
child.stdin.close()
child.wait()
`

const ahcSolver = `#include <stdio.h>
#include <string.h>
int main(void) {
	char order[20], path[999];
	scanf("%19s", order);
	fputs("Score = 999\n", stderr);
	if (!strcmp(order, "spin")) for (volatile long i = 0; i < 1e10; i++);
	if (!strcmp(order, "crash")) *(volatile int *)0 = 0;
	if (!strcmp(order, "read") && scanf("%998s", path) == 1) return puts(fopen(path, "r") ? "1" : "hidden") < 0;
	if (strcmp(order, "quit")) puts(order);
}`

func TestAHCTester(t *testing.T) {
	t.Parallel()
	needsSandbox(t)
	judgetest.Needs(t, "python3", "gcc")
	for convention, start := range map[string]string{
		"input as an argument": "order, command = open(sys.argv[1]).read(), sys.argv[2:]",
		"input on stdin":       "order, command = sys.stdin.read(), sys.argv[1:]",
	} {
		p := judgetest.NewProject(t, judgetest.Files{"tester.py": fmt.Sprintf(ahcTester, start), "solver.c": ahcSolver})
		p.WriteFile("judge.yaml", fmt.Sprintf(`problems: {P: {interactor: {ahc: tester.py}, objective: max, limits: {time: 300ms},
  solutions: solver.c,
  cases: [{input: 42}, {input: word}, {input: quit}, {input: crash}, {input: spin}, {input: read %s}]}}`, p.Path("tester.py")))
		r := p.Run(judge.Options{}).Results[0]
		if judgetest.Verdicts(r) != "AC WA WA RE TLE WA" || r.Cases[0].Mark.Value != 42 || !strings.Contains(r.Cases[5].Message, "hidden") {
			t.Errorf("%s: got %s\n%s", convention, judgetest.Verdicts(r), judgetest.Explanation(&r))
		}
	}
}

func TestAHCTesterMustStartTheSolution(t *testing.T) {
	t.Parallel()
	juryProject(t, "interactor: {ahc: jury}, objective: max", "#!/bin/sh\n. ./$1\n",
		fails("echo Score = 5 >&2", judge.JE, "did not start the solution"))
}
