package icpc

import (
	"fmt"
	"io/fs"
	"path"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
)

const modern = "problem_format_version: 2025-09\n"

// read makes a package of names and contents in turn, with one case unless they have some.
func read(files ...string) (draft.Problem, error) {
	fsys := fstest.MapFS{"p/problem.yaml": {}}
	for i := 0; i < len(files); i += 2 {
		fsys["p/"+files[i]] = &fstest.MapFile{Data: []byte(files[i+1])}
	}
	if !strings.Contains(strings.Join(files, " ")+" ", ".in ") {
		fsys["p/data/secret/1.in"] = &fstest.MapFile{}
	}
	problems, err := Read(fsys, "p")
	if err != nil {
		return draft.Problem{}, err
	}
	return problems[0], nil
}

func mustRead(t *testing.T, files ...string) draft.Problem {
	t.Helper()
	p, err := read(files...)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func expect(t *testing.T, got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("got  %v\nwant %s", got, want)
	}
}

func TestLimits(t *testing.T) {
	expect(t, mustRead(t).Limits, "{0s 0s 2147483648 0 0 0s 0}")
	expect(t, mustRead(t, ".timelimit", "\ufeff1.5\r\n").Limits.Time, "1.5s")
	expect(t, mustRead(t, "domjudge-problem.ini", "name=x\ntimelimit = '3' ; seconds\n").Limits.Time, "3s")
	expect(t, mustRead(t, "problem.yaml", modern+"limits: {time_limit: .5, memory: 2, output: 1, code: 1, compilation_time: 9}").Limits,
		"{500ms 9s 2097152 1048576 1024 0s 0}")
}

func TestDefaultValidator(t *testing.T) {
	for flags, want := range map[string]draft.Checker{
		"":                                      {IgnoreCase: true},
		"case_sensitive space_change_sensitive": {Compare: "exact"},
		"float_tolerance 1E-6":                  {IgnoreCase: true, Tolerance: 1e-6},
		"float_absolute_tolerance 2 float_relative_tolerance .1": {IgnoreCase: true, AbsoluteTolerance: 2, RelativeTolerance: 0.1},
	} {
		expect(t, mustRead(t, "problem.yaml", "validator_flags: "+flags).Checker, fmt.Sprint(want))
	}
}

func TestValidatorArgumentsByGroupAndCase(t *testing.T) {
	p := mustRead(t, "problem.yaml", modern+"constants: {k: 1.50}", "output_validator/v.py", "K = {{k}}",
		"data/sample/1.in", "", "data/secret/test_group.yaml", "output_validator_args: [{{k}}]",
		"data/secret/a/1.in", "", "data/secret/a/2.in", "", "data/secret/x*.in", "", "data/secret/x*.yaml", "output_validator_args: [own]")
	expect(t, p.Checker.Args, "[1.50]")
	expect(t, p.Cases, fmt.Sprint([]draft.Cases{
		{Path: "cases/p/{sample}/**/*.in", Origin: "statement"},
		{Path: `cases/p/{secret}/x\*.in`, CheckerArgs: []string{"own"}},
		{Path: "cases/p/{secret}/a/**/*.in"},
	}))
	if p.Cases[0].CheckerArgs == nil || p.Cases[2].CheckerArgs != nil {
		t.Error("no arguments and the usual ones are confused")
	}
	expect(t, string(p.Files[len(p.Files)-1].Data), "K = 1.50")
}

func TestExpectations(t *testing.T) {
	for _, c := range []struct{ meta, rules, file, source, want string }{
		{"", "", "time_limit_exceeded/a.c", "", "[TLE] [WA] []"},
		{modern, "", "time_limit_exceeded/a.c", "", "[TLE] [] []"},
		{"", "", "run-error/a.c", "", "[MLE RE] [WA TLE OLE] []"},
		{modern, "", "brute_force/a.c", "", "[TLE MLE RE] [] []"},
		{"", "", "output_limit/a.c", "", "[OLE] [] []"},
		{"", "", "mixed/a.c", "/* @EXPECTED_RESULTS@: CORRECT, TIMELIMIT */", "[AC TLE] [] []"},
		{"", "", "other/a.c", "", "[AC WA TLE MLE OLE RE] [] []"},
		{"type: scoring", "", "partially_accepted/a.c", "", "[] [] [1e-05 0.99999]"},
		{modern + "type: scoring", "", "partially_accepted/a.c", "", "[] [] [1e-05 99.999]"},
		{"", "", "partially_accepted/a.c", "", "[AC] [WA TLE MLE OLE RE] []"},
		{modern, "wrong_answer: {permitted: [AC, WA, TLE]}", "wrong_answer/a.c", "", "[WA] [TLE] []"},
		{modern, "wrong_answer/*: {permitted: [AC, WA, TLE]}", "wrong_answer/a.c", "", "[WA] [] []"},
		{modern, "rejected/a.{c,py}: {required: [TLE]}", "rejected/a.c", "", "[TLE] [WA MLE OLE RE] []"},
		{modern + "type: scoring", "accepted: {score: [5, 9]}", "accepted/a.c", "", "[AC] [] [5 9]"},
	} {
		s := mustRead(t, "problem.yaml", c.meta, rulesFile, c.rules, "submissions/"+c.file, c.source).Solutions[0]
		expect(t, fmt.Sprint(s.Expect, s.Permit, s.Score), c.want)
	}
}

func describe(groups []draft.Group) (all []string) {
	for _, g := range groups {
		points := "-"
		if g.Points != nil {
			points = fmt.Sprint(*g.Points)
		}
		all = append(all, fmt.Sprintf("%s:%s:%s%v", g.Name, points, g.Rule, g.Needs))
	}
	return all
}

func TestGroups(t *testing.T) {
	groups := func(files ...string) []string {
		cases := []string{"data/sample/1.in", "", "data/secret/a/1.in", "", "data/secret/b/1.in", "", "data/secret/b/2.in", ""}
		return describe(mustRead(t, append(cases, files...)...).Groups)
	}
	expect(t, groups(), "[]")
	expect(t, groups("problem.yaml", modern+"type: scoring"), "[sample:0:[] secret:100:sum[]]")
	expect(t, groups("problem.yaml", modern+"type: scoring", "data/secret/a/test_group.yaml", "max_score: 30",
		"data/secret/b/test_group.yaml", "{max_score: 70, score_aggregation: min, require_pass: [sample, secret/a]}"),
		"[sample:0:[] secret/a:30:all[] secret/b:70:min[sample secret/a]]")
	expect(t, groups("problem.yaml", "type: scoring", "data/testdata.yaml", "{grader_flags: ignore_sample, accept_score: 5}",
		"data/secret/a/testdata.yaml", "{grader_flags: min, accept_score: '20'}"),
		"[sample:0:[] secret/a:20:min[] secret/b/1:5:sum[secret/a] secret/b/2:5:sum[secret/b/1]]")
	expect(t, groups("problem.yaml", "{type: scoring, validation: custom score}", "output_validators/v.c", "",
		"data/testdata.yaml", "on_reject: continue"),
		"[sample:-:sum[] secret/a:-:sum[] secret/b:-:sum[]]")
}

func TestFaultsNameTheirFile(t *testing.T) {
	for _, c := range [][3]string{
		{"problem.yaml", "name: x\nlimits: [1]", "p/problem.yaml:2: bad YAML"},
		{"problem.yaml", "validation: custom", "needs an output validator"},
		{"problem.yaml", "validator_flags: float_tolerance", "needs a number"},
		{"problem.yaml", "limits:\n  time_limt: 5", `problem.yaml:2: unknown key "time_limt"; did you mean "time_limit"?`},
		{"problem.yaml", "validaton: custom", `did you mean "validation"?`},
		{"problem.yaml", "time_limit: 5", "move it under `limits:`"},
		{"data/secret/testdata.yaml", "accept_scor: 5", `did you mean "accept_score"?`},
		{"data/secret/2.ans", "", "p/data/secret/2.ans: this answer has no input"},
		{"data/Secret/2.txt", "", "it has both"},
		{".timelimit", "soon", "p/.timelimit: the time limit"},
		{rulesFile, "a:\n  required: [OK]", `submissions.yaml:1: "OK" is not a verdict`},
	} {
		if _, err := read(c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q: got %v, want %s", c[1], err, c[2])
		}
	}
}

func TestNothingIsDroppedSilently(t *testing.T) {
	p := mustRead(t, "problem.yaml", "licence: cc0", ".timelimit", "1", "data/Secret/1.in", "", "data/Secret/1.out", "",
		"data/extra/1.in", "", "data/invalid_input/1.in", "")
	expect(t, p.Files[1].From+" "+p.Files[1].Path, "p/data/Secret/1.out cases/p/secret/1.ans")
	expect(t, p.Unhonoured, `[problem.yaml:1: the unknown key "licence" is passed over; did you mean "license"? `+
		"data/extra is left out: cases must be in data/sample or data/secret]")
	_, err := read("problem.yaml", modern, "data/secret/1.out", "")
	expect(t, err, "p/data/secret/1.out: in this version of the format a .out file is not the answer; "+
		"rename or copy it to 1.ans in the package")
}

func TestUnboundedPartialScore(t *testing.T) {
	p := mustRead(t, "problem.yaml", "{type: scoring, validation: custom score}", "output_validators/v.c", "",
		"submissions/partially_accepted/a.c", "")
	expect(t, p.Solutions[0].Score, "[1e-05 +Inf]")
}

func TestMinimising(t *testing.T) {
	const meta = modern + "type: scoring\nscoring: {objective: min}"
	p := mustRead(t, "problem.yaml", meta, "data/secret/test_group.yaml", "score_aggregation: pass-fail")
	expect(t, describe(p.Groups), "[secret:100:sum[]]")
	_, err := read("problem.yaml", meta, "data/secret/test_group.yaml", "max_score: unbounded")
	expect(t, strings.Contains(fmt.Sprint(err), "no output validator gives"), "true")
}

func FuzzRead(f *testing.F) {
	f.Add("type: scoring\nvalidation: custom score", "grader_flags: min\naccept_score: 3", "", "timelimit=1", "@EXPECTED_RESULTS@: CORRECT")
	f.Add(modern+"type: [scoring, multi-pass]\nconstants: {k: {value: 1, tex: x}}", "max_score: {{k}}\nrequire_pass: sample",
		"accepted/{a,b}.*: {score: [1, .inf], permitted: [AC], entrypoint: A, secret: {}}", "", "#!/bin/python2\n")
	f.Add("a: &a [*a]", "\xff\xfe", "- x", "=", "")
	f.Fuzz(func(t *testing.T, meta, group, rules, ini, source string) {
		p, _ := read("problem.yaml", meta, "data/secret/g/test_group.yaml", group, "data/secret/g/1.in", "", "data/sample/1.in", "",
			rulesFile, rules, "domjudge-problem.ini", ini, "submissions/accepted/a.py", source, "output_validators/v.py", source)
		for _, file := range p.Files {
			if inside, _ := path.Match("*/p/*", strings.Join(strings.SplitN(file.Path, "/", 4)[:3], "/")); !inside || !fs.ValidPath(file.Path) {
				t.Errorf("%s is outside the problem's folders", file.Path)
			}
		}
	})
}
