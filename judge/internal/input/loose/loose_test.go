package loose_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/gavel/gavel/judge/internal/input/loose"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

// These tests name files from the current folder, which belongs to the whole process, so none is parallel.

var search = loose.Search{Builtin: fstest.MapFS{
	"judge.yaml": {Data: []byte("problems: {Balance: {cases: [{input: '', output: ''}]}}")},
}}

const twoProblems = "problems: {Sum: {cases: given, solutions: listed.py}, Max: {cases: given}}"

// enter makes a folder of files, and of cases: a name that ends in + stands for an input and its answer.
func enter(t *testing.T, names string, files judgetest.Files) *judgetest.Project {
	p := judgetest.NewProject(t, files)
	for name := range strings.FieldsSeq(names) {
		if stem, isCase := strings.CutSuffix(name, "+"); isCase {
			p.Write(judgetest.Files{stem + ".in": "1\n", stem + ".out": "1\n"})
		} else {
			p.WriteFile(name, "\n")
		}
	}
	p.Enter()
	return p
}

// describe says whose problems a target has, or lists those that were made up, each with its solutions and its inputs.
func describe(target loose.Target, err error) string {
	switch {
	case err != nil:
		return err.Error()
	case target.IsBuiltin:
		return fmt.Sprint("built-in ", target.Guessed)
	case !target.IsMadeUp:
		return "listed"
	}
	var problems []string
	for _, p := range target.Problems {
		var solutions []string
		for _, solution := range p.Solutions {
			solutions = append(solutions, solution.Name)
		}
		at := slices.IndexFunc(target.Found, func(f loose.Found) bool { return f.File == solutions[0] })
		problems = append(problems, fmt.Sprint(p.Name, solutions, target.Found[at].Paths()))
	}
	return strings.Join(problems, " ")
}

func TestWhichProjectAFileBelongsTo(t *testing.T) {
	for name, c := range map[string]struct {
		manifest, files, names string
		use                    loose.Use
		want                   string
	}{
		"its own cases":         {"", "a.py a1+ b.py b1+", "a.py", loose.Judge, "a[a.py] [a1.in]"},
		"shared cases":          {"", "a.py a_brute.py a1+", "a.py a_brute.py", loose.Judge, "a[a.py a_brute.py] [a1.in]"},
		"one title twice":       {"", "x/a.py x/1+ y/a.py y/1+", "x/a.py y/a.py", loose.Judge, "a[x/a.py] [x/1.in] y/a.py[y/a.py] [y/1.in]"},
		"a built-in name":       {"", "balance.py", "balance.py", loose.Judge, "built-in [balance.py]"},
		"that name, with cases": {"", "balance.py 1+", "balance.py", loose.Judge, "balance[balance.py] [1.in]"},
		"that name, and inputs": {"", "balance.py", "balance.py", loose.OwnInputs, "balance[balance.py] []"},
		"a named problem":       {"", "a.py a1+", "Balance a.py", loose.Judge, "built-in []"},
		"a folder to stress":    {"", "x/a.py x/a1+", "x", loose.Other, "x is a folder"},
		"settings alone":        {"limits: {time: 3s}", "a.py a1+", "a.py", loose.Judge, "a[a.py] [a1.in]"},
		"a listed file":         {twoProblems, "given/1+ listed.py listed1+", "listed.py", loose.Judge, "listed"},
		"a problem's name":      {twoProblems, "given/1+ listed.py sum.py sum1+", "sum.py", loose.Judge, "listed"},
		"a problem's cases":     {twoProblems, "given/1+ listed.py given/a.py", "given/a.py", loose.Judge, "listed"},
		"a stranger":            {twoProblems, "given/1+ listed.py a.py a1+", "a.py", loose.Judge, "a[a.py] [a1.in]"},
		"both kinds":            {twoProblems, "given/1+ listed.py a.py a1+", "a.py listed.py", loose.Judge, "a.py has cases of its own"},
	} {
		t.Run(name, func(t *testing.T) {
			p := enter(t, c.files, nil)
			if c.manifest != "" {
				p.WriteFile("judge.yaml", c.manifest)
			}
			if got := describe(search.OpenFor(loose.Request{Names: strings.Fields(c.names), Use: c.use})); !strings.HasPrefix(got, c.want) {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestWhatIsLeftOutOfAFolder(t *testing.T) {
	p := enter(t, "a/main.py a/1+ a/gen.py a/lib.py bare/b.py node_modules/c.py node_modules/c1+ own/d.py own/d1+ helpers/x", judgetest.Files{
		"own/judge.yaml": "problems: {D: {cases: .}}",
	})
	p.WriteFile("a/main.py", "import lib")
	target, err := loose.Open("", []string{"."}, "")
	if got, want := describe(target, err), "a/main.py[a/main.py] [a/1.in]"; got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
	want := project.LeftOut{
		"not a solution, by the name": {"a/gen.py"}, "part of another source": {"a/lib.py"}, "no cases": {"bare/b.py"},
		"a project of its own, with a judge.yaml": {"own"},
	}
	if !maps.EqualFunc(target.LeftOut, want, slices.Equal) {
		t.Errorf("it left out %q, want %q", target.LeftOut, want)
	}
	_, err = loose.Open("", []string{"a"}, "cpp")
	judgetest.ExpectError(t, err, "holds no solution with cases")
	p.Write(judgetest.Files{"helpers/gen.py": "", "helpers/brute.py": "", "helpers/1.in": "", "helpers/1.out": ""})
	_, err = loose.Open("", []string{"helpers"}, "")
	judgetest.ExpectError(t, err, "all have helpers' names")
}

func TestAnAnswerThatAProgramMayHaveWrittenIsNotTrusted(t *testing.T) {
	for writer, files := range map[string]judgetest.Files{
		"":       {"run.sh": "diff got.txt output.txt"},
		"a.py":   {"a.py": `open("output.txt", "w")`},
		"b.py":   {"b.py": `open("output.txt", "w")`},
		"run.sh": {"run.sh": "python3 a.py < input.txt > output.txt"},
	} {
		t.Run("by "+writer, func(t *testing.T) {
			enter(t, "a.py input.txt output.txt", nil).Write(files)
			target, err := loose.Open("", []string{"a.py"}, "")
			if err != nil {
				t.Fatal(err)
			}
			found := target.Found[0]
			got := ""
			for _, written := range found.Written {
				got += written.By
			}
			// The input is run in either case.
			if got != writer || found.HasCases() != (writer == "") || !slices.Equal(found.Paths(), []string{"input.txt"}) {
				t.Errorf("got %+v", found)
			}
		})
	}
}

func TestTermsBesideAFileApplyToItsProblem(t *testing.T) {
	p := enter(t, "a.py a_brute.py a1+ b.py b1+", judgetest.Files{
		"judge.yaml": "limits: {time: 3s}", "a.problem.yaml": "limits: {time: 7s}",
	})
	for file, want := range map[string]time.Duration{"a.py": 7 * time.Second, "a_brute.py": 7 * time.Second, "b.py": 3 * time.Second} {
		target, err := search.OpenFor(loose.Request{Names: []string{file}})
		p.Check(err)
		if got := target.Problems[0].Limits.Time; got != want {
			t.Errorf("%s has %v, want %v", file, got, want)
		}
	}
	// A file with broken terms must not be judged as a solution of a listed problem instead.
	p.Write(judgetest.Files{"judge.yaml": "problems: {P: {cases: [{input: '', output: ''}]}}", "a.problem.yaml": "limits: {time: soon}"})
	_, err := search.OpenFor(loose.Request{Names: []string{"a.py"}})
	judgetest.ExpectError(t, err, "a.problem.yaml")
}

func TestClassify(t *testing.T) {
	p := enter(t, "given/1+ listed.py a.py Sum", judgetest.Files{"judge.yaml": twoProblems})
	target, err := search.Open()
	p.Check(err)
	for names, want := range map[string]string{
		"Sum max a.py given": "[Sum Max] [a.py given] <nil>",
		"b.py":               "[] [] cannot read b.py",
		"Balance":            `[] [] this project has no problem "Balance"; for the built-in one`,
		"Sun":                `[] [] there is no problem "Sun"`,
	} {
		if got := fmt.Sprint(search.Classify(target, strings.Fields(names))); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %s, want %s", names, got, want)
		}
	}
}

func TestPathToStartsFromTheCurrentFolder(t *testing.T) {
	p := enter(t, "given/1+ listed.py", judgetest.Files{"judge.yaml": twoProblems})
	t.Chdir("given")
	target, err := search.Open()
	p.Check(err)
	for name, want := range map[string]string{"listed.py": "../listed.py", `given/\xff.py`: "\xff.py", os.DevNull: os.DevNull} {
		if got := target.PathTo(name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
