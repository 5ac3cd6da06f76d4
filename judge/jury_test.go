//go:build linux && !portable

package judge_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

// These juries are shell scripts that run their case's input, so that a case
// says how its jury behaves. A leading ": ;" hides a word from the probe.
const (
	testlibJury = "#!/bin/sh\ninput=$1 output=$2 answer=$3; shift 3; . ./$input\n"
	icpcJury    = "#!/bin/sh\ninput=$1 answer=$2 feedback=$3; shift 3; . ./$input\n"
)

// juryProject runs the probe against a jury that runs each trial's input.
func juryProject(t *testing.T, problem, jury string, trials ...trial) []judge.CaseResult {
	t.Helper()
	p := probeProject(t, "", trials...)
	p.Write(judgetest.Files{
		"jury":       jury,
		"judge.yaml": fmt.Sprintf("problems: {P: {cases: cases.jsonl, solutions: %q, %s}}", compiled(t, "probe", probeSource), problem),
	})
	return checkTrials(p, judge.Options{}, trials...)
}

func TestTestlibChecker(t *testing.T) {
	needsSandbox(t)
	secret := judgetest.NewProject(t, judgetest.Files{"secret": ""}).Path("secret")
	juryProject(t, "checker: {testlib: jury, args: [a b]}, limits: {checker_time: 500ms}", testlibJury,
		trial{`echo "ok $(cat $output) $(cat $answer) $1" >&2`, "fine", judge.AC, "ok ok fine a b"},
		fails("echo 'wrong answer 3 is odd' >&2; exit 1", judge.WA, "3 is odd"),
		fails(": ; exit 2", judge.WA, ""),
		fails("echo FAIL the jury is wrong >&2; exit 3", judge.JE, "the jury is wrong"),
		fails(": ; exit 42", judge.JE, "code 42"),
		fails("echo 'Traceback (most recent call last):' >&2; exit 1", judge.JE, "crashed"),
		fails("echo ok so far >&2; echo 'Traceback (most recent call last):' >&2; exit 1", judge.JE, "crashed"),
		fails("echo 'wrong answer found partially correct (1)' >&2; exit 1", judge.WA, ""),
		fails("kill -SEGV $$", judge.JE, "SIGSEGV"),
		fails(": ; sleep 20", judge.JE, "did not finish"),
		fails("echo 'partially correct (0) no' >&2", judge.JE, "no `groups` or `objective`"),
		fails("cat "+secret, judge.WA, "Permission denied"),
		fails("null 0\nexit 0", judge.RE, "SIGSEGV"),
	)
}

func TestICPCChecker(t *testing.T) {
	t.Parallel()
	juryProject(t, "checker: {icpc: jury}", icpcJury,
		trial{`echo "$(cat) $(cat $answer)" >${feedback}judgemessage.txt; test ! -e seen && : >seen && exit 42`,
			"fine", judge.AC, "ok fine"},
		passes("test ! -e seen && : >seen && exit 42"),
		fails("echo too far >${feedback}teammessage.txt; exit 43", judge.WA, "too far"),
		fails(": >${feedback}score.txt; exit 42", judge.JE, "not a number"),
		fails("true", judge.JE, "not 42 or 43"),
		fails(": >${feedback}nextpass.in; exit 42", judge.JE, "passes"),
	)
}

func TestCheckerIsBuiltOnceAndIsPartOfTheKey(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "gcc")
	checker := func(code string) judgetest.Files { return judgetest.Files{"check/code.h": "#define CODE " + code} }
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": "problems: {P: {checker: {icpc: check}, cases: [cases, {input: 2, checker_args: [strict]}], " +
			"solutions: [a.c, b.c]}}",
		"check/main.c": "int code(int strict);\nint main(int argc, char **argv) { return code(argc > 4); }",
		"check/code.c": "#include \"code.h\"\nint code(int strict) { return strict ? 43 : CODE; }",
		"cases/1.in":   "1", "a.c": helloC, "b.c": helloC,
	})
	for code, want := range map[string]string{"42": "AC WA", "43": "WA WA", "0": "JE WA"} {
		p.Write(checker(code))
		for _, r := range p.Run(judge.Options{}).Results {
			if judgetest.Verdicts(r) != want {
				t.Errorf("with code %s: got %s, want %s\n%s", code, judgetest.Verdicts(r), want, judgetest.Explanation(&r))
			}
		}
	}
	p.Write(checker("oops"))
	judgetest.ExpectVerdict(t, &p.Run(judge.Options{}).Results[0], judge.JE, "check cannot be built", "oops")
}

func TestCheckerOfAClassProblem(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "python3")
	method := func(body string) string { return "class Split:\n    def parts(self, n, label): return " + body }
	report := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": `problems: {Split: {signature: "vector<double> parts(long long n, string label)", checker: {testlib: check.py},
  cases: [{args: [9007199254740993, "a\"\n"]}], solutions: "s/*"}}`,
		"check.py": `import json, sys
n, label = json.load(open(sys.argv[1]))
assert (n, label, open(sys.argv[3]).read()) == (9007199254740993, 'a"\n', "")
if sum(json.load(open(sys.argv[2]))) != 1: sys.exit("wrong answer the sum is not 1")`,
		"s/halves.py": method("[0.5, 0.5]"), "s/whole.py": method("[1]"), "s/short.py": method("[0.5]"),
		"s/nan.py": method("[float('nan')]"), "s/none.py": method("None"), "s/exit.py": method("exit()"),
	}).Run(judge.Options{})
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, "s/halves.py"), judge.AC)
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, "s/whole.py"), judge.AC)
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, "s/short.py"), judge.WA, "the sum is not 1")
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, "s/nan.py"), judge.WA, "not finite")
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, "s/none.py"), judge.WA, "None")
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, "s/exit.py"), judge.RE, "without returning")
}

// talkerC does what the interactor's first line says.
const talkerC = `#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(void) {
    char word[32];
    long n;
    if (scanf("%31s", word) != 1) return 0;
    if (!strcmp(word, "crash")) abort();
    if (!strcmp(word, "quit")) return 0;
    if (!strcmp(word, "flood")) for (n = 0; n < 3000000; n++) puts("1234567");
    while (scanf("%ld", &n) == 1 && n >= 0) {
        printf("%ld\n", 2 * n);
        if (strcmp(word, "buffer")) fflush(stdout);
    }
    if (n < 0 || !strcmp(word, "fragile")) abort();
}`

func interact(t *testing.T, problem, jury string, trials ...trial) []judge.CaseResult {
	t.Helper()
	p := probeProject(t, "", trials...)
	p.Write(judgetest.Files{"jury": jury, "talker.c": talkerC, "check": "#!/bin/sh\ngrep -q good $2",
		"judge.yaml": fmt.Sprintf("problems: {P: {cases: cases.jsonl, solutions: talker.c, "+
			"limits: {time: 1s, wall: 1500ms, checker_time: 2s}, %s}}", problem)})
	return checkTrials(p, judge.Options{}, trials...)
}

func TestInteractionFaultsTheRightSide(t *testing.T) {
	const say = ">${feedback}judgemessage.txt"
	results := interact(t, "interactor: {icpc: jury}", icpcJury,
		passes("echo double 21; read n; test $n = 42 && exit 42"),
		fails("echo fragile 21; read n; echo bad move $n "+say+"; exit 43", judge.WA, "bad move 42"),
		fails("echo double 21; read n; echo -1; exit 43", judge.WA, ""),
		fails("echo crash; read n || exit 43", judge.RE, "SIGABRT"),
		fails("echo crash; read n || exit 1", judge.RE, "SIGABRT"),
		fails("echo fragile 21; read n; exit 42", judge.RE, "SIGABRT"),
		fails("echo buffer 21; read n; exit 42", judge.TLE, "flush"),
		fails("echo flood; while read n; do sleep 0.1; done; exit 42", judge.TLE, "faster than the interactor"),
		passes("echo buffer 21; exec >&-; read n; test $n = 42 && exit 42"),
		fails("echo double; exit 1", judge.JE, "code 1"),
		fails("echo quit; sleep 30", judge.JE, "did not finish"),
		passes("echo double; i=0; while [ $i -lt 3000 ]; do echo $i; read n; i=$((i+1)); done; test $n = 5998 && exit 42"),
	)
	if got, want := results[1].Detail.Transcript, "< fragile 21\n> 42\n"; got != want {
		t.Errorf("the transcript is %q, want %q", got, want)
	}
	if got, want := results[6].Detail.Transcript, "< buffer 21\n"; got != want {
		t.Errorf("the transcript is %q, want %q", got, want)
	}
}

func TestInteractionWithASolutionThatExitsAtOnce(t *testing.T) {
	t.Parallel()
	var trials []trial
	for range 200 {
		trials = append(trials, fails("echo quit; printf %100000s x; read n || exit 43", judge.WA, ""))
	}
	interact(t, "interactor: {icpc: jury}", icpcJury, trials...)
}

func TestTestlibInteractorAndItsChecker(t *testing.T) {
	t.Parallel()
	interact(t, "interactor: {testlib: jury}, checker: {testlib: check}", testlibJury,
		passes("echo double 2; read n; echo good >$output"),
		fails("echo double 2; read n; echo bad >$output", judge.WA, ""),
		fails("echo double 2; read n; echo wrong answer no >&2; exit 1", judge.WA, "wrong answer no"),
	)
}

func TestMultiPass(t *testing.T) {
	t.Parallel()
	const again = "echo '%s' >${feedback}nextpass.in; : >${feedback}notes; exit 42"
	juryProject(t, "checker: {icpc: jury}, passes: 2", icpcJury,
		passes(fmt.Sprintf(again, "test -e ${feedback}notes && exit 42")),
		fails(fmt.Sprintf(again, "null 0"), judge.RE, "in pass 2"),
		fails("echo fine >${feedback}judgemessage.txt; "+fmt.Sprintf(again, "echo garbled >&2; exit 43"), judge.WA, "in pass 2: garbled"),
		fails(fmt.Sprintf(again, "false || exit 43"), judge.WA, "in pass 2"),
		fails(fmt.Sprintf(again, ": >${feedback}nextpass.in; exit 42"), judge.JE, "pass 3"),
	)
}

func TestNamedFiles(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "python3")
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": "problems: {P: {files: {input: in.txt, output: out.txt}, cases: cases, solutions: '*.py'}}",
		"cases/1.in": "7\r\n", "cases/1.ans": "7", "cases/2.in": "8", "cases/2.ans": "8",
		"files.py":  "print('chatter'); open('out.txt', 'x').write(open('in.txt').read())",
		"stdout.py": "print(open('in.txt').read())",
		"stdin.py":  "open('out.txt', 'w').write(input())",
	})
	p.Write(judgetest.Files{"link.py": fmt.Sprintf("import os; os.symlink(%q, 'out.txt')", p.Path("cases/1.ans"))})
	report := p.Run(judge.Options{Jobs: 1})
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, "files.py"), judge.AC)
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, "stdout.py"), judge.WA, "no file called out.txt", "CRLF")
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, "stdin.py"), judge.RE, "EOFError")
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, "link.py"), judge.WA, "case 1: it left no file")
}

func TestFoldersAndGraders(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "g++", "go", "javac", "python3", "rustc", "node")
	report := warmProject(t, judgetest.Files{
		"judge.yaml": `
problems:
  Folder: {cases: &one [{input: "", output: ok}], solutions: [folder/*, {path: two, entry: b.py}]}
  Replaced: {cases: *one, grader: mains, solutions: stubbed/*}
  Graded: {cases: *one, grader: grader, solutions: graded/*}`,
		"folder/cpp/a.cpp":      "#include \"lib/b.h\"\nint main() { say(); }",
		"folder/cpp/lib/b.h":    "void say();",
		"folder/cpp/lib/b.cpp":  "#include <cstdio>\nvoid say() { puts(\"ok\"); }",
		"folder/go/a.go":        "package main\nfunc main() { say() }",
		"folder/go/b.go":        "package main\nimport \"os\"\nfunc say() { os.Stdout.WriteString(\"ok\") }",
		"folder/java/A.java":    "public class A { public static void main(String[] a) { B.say(); } }",
		"folder/java/B.java":    "public class B { static void say() { System.out.println(\"ok\"); } }",
		"folder/py/__main__.py": "import os; print(open(os.path.dirname(__file__) + '/word.txt').read())",
		"folder/py/other.py":    "", "folder/py/word.txt": "ok",
		"two/a.py": "print('no')", "two/b.py": "print('ok')",

		"mains/main.py":      "from solution import word\nprint(word)",
		"stubbed/py/main.py": "print('stub')", "stubbed/py/solution.py": "word = 'ok'",
		"mains/main.c":     "#include <stdio.h>\nextern char word[];\nint main(void) { puts(word); }",
		"stubbed/c/main.c": "int main(void) {}", "stubbed/c/word.c": "char word[] = \"ok\";",

		"grader/grader.cpp":  "#include <cstdio>\n#include \"word.h\"\nint main() { puts(word()); }",
		"grader/word.h":      "const char *word();",
		"grader/Grader.java": "public class Grader { public static void main(String[] a) { System.out.println(Word.word()); } }",
		"grader/grader.py":   "import solution\nprint(solution.word())",
		"grader/grader.js":   "console.log(require('./solution').word())",
		"grader/grader.rs":   "mod solution;\nfn main() { println!(\"{}\", solution::word()); }",
		"graded/a.cpp":       "#include \"word.h\"\nconst char *word() { return \"ok\"; }",
		"graded/a.java":      "public class Word { static String word() { return \"ok\"; } public static void main(String[] a) {} }",
		"graded/a.py":        "def word(): return 'ok'",
		"graded/a.js":        "exports.word = () => 'ok'",
		"graded/a.rs":        "pub fn word() -> &'static str { \"ok\" }",
	}).Run(judge.Options{})
	between(t, "the number of results", len(report.Results), 12, 12)
	for _, r := range report.Results {
		judgetest.ExpectVerdict(t, &r, judge.AC)
	}
}

func TestScores(t *testing.T) {
	t.Parallel()
	const cases = `
      - {name: s/1, input: "echo 0 >${feedback}score.txt; exit 42"}
      - {name: a/1, input: ": ; exit 42"}
      - {name: a/2, input: ": ; exit 43"}
      - {name: b/1, input: "echo 0.5 >${feedback}score_multiplier.txt; exit 42"}
      - {name: b/2, input: "echo 8 >${feedback}score.txt; exit 42"}`
	for _, c := range []struct {
		scoring, expectation string
		want                 string
	}{
		{"groups: {a: {cases: a/*, points: 30}, b: {cases: b/*, points: 20, rule: sum}}", "score: 13", "13 true"},
		{"groups: {a: {cases: a/*, points: 30, rule: sum}, b: {cases: b/*, points: 20, rule: min}}", "score: [20, .inf]", "23 true"},
		{"groups: {a: {cases: a/1, points: 30}, b: {cases: b/*, points: 20}}", "score: [31, 50]", "30 false"},
		{"groups: {a: {cases: a/*, points: 30, rule: sum}, b: {cases: b/*, needs: a}}", "expect: WA, score: 15", "15 true"},
		{"groups: {a: {cases: a/1, points: 1}, b: {cases: b/*, needs: a}}", "expect: TLE, permit: WA", "9.5 false"},
		{"groups: {b: {cases: b/*, points: 10, rule: sum}}", "score: 0", "JE false"},
		{"objective: max", "permit: WA", "JE false"},
		{"objective: max\n    groups: {b: {cases: b/*}}", "permit: WA", "8.5 true"},
		{"objective: min\n    groups: {b: {cases: b/*}}", "score: [-.inf, 100]", "none false"},
		{"objective: min", "permit: WA", "JE false"},
		{"groups: {s: {cases: s/*, points: 5}, a: {cases: a/1, points: 5, needs: s}}", "score: 0", "0 true"},
	} {
		result := judgetest.NewProject(t, judgetest.Files{"jury": icpcJury, "judge.yaml": fmt.Sprintf(
			"problems:\n  P:\n    checker: {icpc: jury}\n    %s\n    solutions: {path: %q, %s}\n    cases:%s",
			c.scoring, compiled(t, "probe", probeSource), c.expectation, cases,
		)}).Run(judge.Options{}).Results[0]
		got := "none"
		if result.Score != nil {
			got = fmt.Sprint(*result.Score)
		} else if strings.Contains(judgetest.Verdicts(result), "JE") {
			got = "JE"
		}
		got += fmt.Sprint(" ", result.AsExpected)
		if got != c.want {
			t.Errorf("%s with %s: got %s, want %s (%s)", c.scoring, c.expectation, got, c.want, judgetest.Verdicts(result))
		}
	}
}

func TestTestlibMarks(t *testing.T) {
	t.Parallel()
	judged := func(says string, options judge.Options) *judge.Report {
		p := probeProject(t, "", passes(": ; "+says), passes(": ; exit 0"))
		p.Write(judgetest.Files{"jury": testlibJury, "judge.yaml": fmt.Sprintf(
			"problems: {P: {cases: cases.jsonl, solutions: %q, checker: {testlib: jury, accepts_empty: true}, "+
				"groups: {g: {cases: '**', points: 20, rule: sum}}}}",
			compiled(t, "probe", probeSource))})
		return p.Run(options)
	}
	for says, want := range map[string]float64{
		"echo points 10 >&2; exit 7":                                  20,
		"echo points 9.5 nearly >&2; exit 7":                          19.5,
		"echo points 3 were read >&2; echo points 1 >&2; exit 7":      11,
		"echo 'checking... points 2' >&2; exit 7":                     12,
		"echo ok so far >&2; echo 'partially correct (0)' >&2":        10,
		"echo 'checking... partially correct (2) hm' >&2; exit 2":     12,
		"echo 'partially correct (4) with a base of 50' >&2; exit 54": 14,
	} {
		report := judged(says, judge.Options{})
		if r := &report.Results[0]; r.Verdict != judge.AC || *r.Score != want || report.OK != (want == 20) {
			t.Errorf("%s: got %s, %+v and ok %v, want a score of %v\n%s",
				says, r.Verdict, r.Groups, report.OK, want, judgetest.Explanation(r))
		}
	}
	tooMany := judged("echo points 11 >&2; exit 7", judge.Options{Cases: []string{"cases/0"}})
	judgetest.ExpectVerdict(t, &tooMany.Results[0], judge.JE, "worth 10")
}
