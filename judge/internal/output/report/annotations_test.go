package report

import (
	"io"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/result"
)

func TestAnnotationsFindACompileError(t *testing.T) {
	for _, test := range []struct{ solution, output, want string }{
		{"a.cpp", "a.cpp: In function 'f':\na.cpp:1:2: warning: w\na.cpp:3:7: error: e", "a.cpp,line=3,col=7"},
		{"a.cpp", "In file included from a.cpp:2:\nlib.h:9:1: error: e\na.cpp:5:1: note: n", "a.cpp,line=2"},
		{"a.cpp", "data.cpp:3:7: error: e\nlib/a.cpp:4:1: error: e", "a.cpp"},
		{"a.cpp", "a.cpp:1:2: warning: w\nld: undefined reference to main", "a.cpp"},
		{"c++/a (1).c", "c++/a (1).c:1:10: fatal error: no such file", "c++/a (1).c,line=1,col=10"},
		{"a.go", "a.go:3:1: expected 'package'", "a.go,line=3,col=1"},
		{"A.java", "A.java:3: error: class expected", "A.java,line=3"},
		{"a.js", "a.js:3\nint x\n\nSyntaxError: Unexpected identifier", "a.js,line=3"},
		{"a.py", "File \"a.py\", line 3\nSyntaxError: invalid syntax", "a.py,line=3"},
		{"a.rs", "warning: unused\n --> a.rs:1:5\nerror[E0308]: mismatched types\n --> a.rs:3:11", "a.rs,line=3,col=11"},
		{"folder", "folder/util.cpp:4:1: error: e", "folder/util.cpp,line=4,col=1"},
		{"a,b:c%.c", "", "a%2Cb%3Ac%25.c"},
	} {
		failed := result.Result{Problem: "P", Solution: test.solution, Verdict: result.CE, CompilerOutput: test.output}
		report := &result.Report{Results: []result.Result{failed}}
		if got := rendered(t, annotateInRepo, report); !strings.HasPrefix(got, "::error file=judge/"+test.want+",title=") {
			t.Errorf("want %s in %s", test.want, got)
		}
	}
}

func TestAnnotationsOutsideTheRepositoryHaveNoPlace(t *testing.T) {
	nowhere := func(w io.Writer, report *result.Report) error {
		return WriteAnnotations(w, report, func(string) string { return "" })
	}
	for _, report := range []*result.Report{sample(), errorSample()} {
		if got := rendered(t, nowhere, report); !strings.HasPrefix(got, "::error title=") || regexp.MustCompile(`file=|line=`).MatchString(got) {
			t.Errorf("got:\n%s", got)
		}
	}
}

// checkCommands demands that each line is one whole command, within GitHub's limit.
func checkCommands(t *testing.T, written string) {
	t.Helper()
	command := regexp.MustCompile(
		`^::(?:error|warning|notice) (?:file=[^,:]+,(?:line=\d+,(?:col=\d+,)?)?)?title=[^,:]+::((?:[^%]|%25|%0A)+)\n$`)
	for line := range strings.Lines(written) {
		if m := command.FindStringSubmatch(line); m == nil || len(m[1]) > 4096 || !utf8.ValidString(line) {
			t.Fatalf("not a command, or too long: %q", line)
		}
	}
}

func TestAnnotationsKeepWithinGitHubsLimits(t *testing.T) {
	report := uniformRun(1, 25, 2, "%é%")
	report.Results[24].Cases[1].Verdict = result.JE
	for i := range 11 {
		report.Warnings = append(report.Warnings, strings.Repeat("x", i)+strings.Repeat("%é\n", 2000))
	}
	got := rendered(t, annotateInRepo, report)
	checkCommands(t, got)
	for want, count := range map[string]int{"::error ": 10, "::warning ": 10, "::15 more errors left out": 1, "::1 more warning left out": 1} {
		if n := strings.Count(got, want); n != count {
			t.Errorf("%q is there %d times, want %d", want, n, count)
		}
	}
	if first, _, _ := strings.Cut(got, "\n"); !strings.Contains(first, "solver_24.cpp") {
		t.Errorf("the judge's own failure is not first: %.200s", first)
	}
}

func TestAnnotationsWithHostileText(t *testing.T) {
	eachHostileReport(func(_ string, report *result.Report) { checkCommands(t, rendered(t, annotateInRepo, report)) })
}
