package cli_test

import (
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/internal/judgetest"
)

func TestASourceBesideListedSolutionsIsNamed(t *testing.T) {
	t.Parallel()
	const program = "int main(void) {}"
	f := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": `problems:
  A: {cases: [{input: "", output: ""}], generator: s/gen.c, solutions: s/a*.c}
  B: {cases: [{input: "", output: ""}], solutions: s/b.c}`,
		"s/a.c": "#include \"lib.c\"\n" + program, "s/lib.c": "", "s/b.c": program, "s/gen.c": program,
		"s/new.cpp": program, "s/folder/main.c": program, "s/notes.txt": "", "s/.draft.c": "", "elsewhere/c.c": program,
	}, "gcc")
	f.Start("gavel", "run", "A", "--json", "report.json").Exits(0)
	if notes := strings.Join(f.Report("report.json").Warnings, "\n"); !strings.Contains(notes, "left out s/folder, s/new.cpp: beside") {
		t.Errorf("got the notes %q", notes)
	}
	if printed := f.Start("gavel", "run", "s/a.c").Exits(0); strings.Contains(printed, "left out") {
		t.Errorf("a run of one file has the note:\n%s", printed)
	}
}

func TestFailFastKeepsAnExpectedScore(t *testing.T) {
	t.Parallel()
	f := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": `problems:
  P:
    cases: [{name: a, input: "", output: "9"}, {name: b, input: "", output: "1"}]
    groups: {a: {cases: a, points: 70}, b: {cases: b, points: 30}}
    solutions: {path: one.c, score: 30}`,
		"one.c": "#include <stdio.h>\nint main(void) { puts(\"1\"); }",
	}, "gcc")
	f.Start("gavel", "run", "--fail-fast").Exits(0)
}
