package foreign

import (
	"fmt"
	"path"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/model"
)

// describe reads a problem, beside files that are empty unless they are written NAME=LINE,LINE.
func describe(format Format, settings, files string) string {
	fsys := fstest.MapFS{"p/settings": {Data: []byte(settings)}}
	for file := range strings.FieldsSeq(files) {
		name, content, _ := strings.Cut(file, "=")
		fsys["p/"+name] = &fstest.MapFile{Data: []byte(strings.ReplaceAll(content, ",", "\n"))}
	}
	p := draft.Problem{Name: "p"}
	if err := Read(&p, format, fsys, "p/settings"); err != nil {
		return err.Error()
	}
	c := p.Checker
	words := []any{p.Limits.Time, p.Limits.Memory / model.MB, p.InputFile, p.OutputFile, p.LeftOut}
	if c.Path != "" {
		words = append(words, c.Convention, path.Base(c.Path), c.FullScore)
	} else {
		words = append(words, c.Compare, c.Tolerance)
	}
	for _, file := range p.Grader {
		words = append(words, path.Base(file))
	}
	for _, g := range p.Groups {
		words = append(words, fmt.Sprintf("%s:%s:%v%v", g.Name, g.Rule, *g.Points, g.Needs))
	}
	return strings.Join(strings.Fields(fmt.Sprintln(append(words, "unresolved", len(p.Unresolved))...)), " ")
}

func TestSettings(t *testing.T) {
	const (
		cms      = "input/input0.txt output/output0.txt input/input1.txt output/output1.txt "
		limits   = "time_limit: 0.5\nmemory_limit: 64\n"
		numbered = "1.in 1.out 2.in 2.out 3.in 3.out "
		uoj      = "use_builtin_judger on\ninput_pre a\ninput_suf in\noutput_pre a\noutput_suf out\nn_tests 2\n"
		uojFiles = "a1.in a1.out a2.in a2.out ex_a1.in ex_a1.out chk.cpp"
	)
	for _, c := range []struct {
		format                Format
		settings, files, want string
	}{
		{CMS, limits + "n_input: 2\ntoken_mode: x", cms, "500ms 64 input.txt output.txt lines 0 tests:sum:100[] unresolved 0"},
		{CMS, limits + "infile: ''\noutfile:", cms + "check/checker check/checker.cpp gen/GEN=#ST:30,1,#,#ST:70,#COPY:x",
			"500ms 64 cms checker.cpp 0 subtask1:min:30[] subtask2:min:70[] unresolved 0"},
		{CMS, "n_input: 2\nscore_type: GroupMul", cms + "check/manager", "0s 0 input.txt output.txt lines 0 tests:sum:100[] unresolved 3"},
		{CMS, limits + "n_input: 2", cms + "sol/grader.cpp sol/task.h sol/right.cpp",
			"500ms 64 input.txt output.txt lines 0 grader.cpp task.h tests:sum:100[] unresolved 0"},
		{CMS, "output_only: true", "", "0s 0 its submissions are answers, and Gavel judges programs 0 unresolved 0"},
		{CMS, "n_input: 3", cms, "p/settings: the problem needs input/input2.txt, which is missing; add it, or generate it first"},

		{DMOJ, `{checker: {name: floats, args: {precision: 3}}, test_cases: [{in: 1.in, out: 1.out, points: 0},
			{points: 4, batched: [{in: 2.in, out: 2.out}]}, {points: 6, dependencies: [1], batched: [{in: 3.in, out: 3.out}]}]}`, numbered,
			"0s 0 0.001 unscored:sum:0[] subtask1:min:4[unscored] subtask2:min:6[subtask1 unscored] unresolved 2"},
		{DMOJ, "{checker: {name: bridged, args: {files: [c.cpp, testlib.h], type: testlib}}, test_cases: [{in: 1.in}]}", numbered + "c.cpp",
			"0s 0 testlib c.cpp 0 tests:sum:1[] unresolved 1"},
		{DMOJ, "{checker: mine.py, test_cases: [{in: 1.in, generator_args: [1]}]}", numbered, "0s 0 0 tests:sum:1[] unresolved 3"},
		{DMOJ, "test_cases: [{in: ../p/1.in}]", numbered,
			"p/settings: the problem needs ../p/1.in, which is missing; add it, or generate it first"},

		{UOJ, uoj + "use_builtin_checker rcmp4\ntime_limit 3\npoint_score_1 30\npoint_score_2 70", uojFiles,
			"3s 256 0.0001 tests:sum:30[] tests-2:sum:70[] unresolved 0"},
		{UOJ, uoj + "n_subtasks 2\nsubtask_end_1 1\nsubtask_end_2 2\nsubtask_type_2 min\nsubtask_dependence_2 1", uojFiles,
			"1s 256 testlib chk.cpp 1 subtask1:all:50[] subtask2:min:50[subtask1] unresolved 0"},
		{UOJ, uoj + "n_ex_tests 1\nwith_implementer on", uojFiles, "1s 256 testlib chk.cpp 1 tests:sum:100[] extra:all:0[] unresolved 2"},

		{Hydro, "{time: 1500ms, memory: 128m, filename: f}", numbered,
			"1.5s 128 f.in f.out lines 0 subtask1:sum:66[] subtask1-2:sum:34[] unresolved 0"},
		{Hydro, "{checker_type: testlib, checker: {file: c.cc, lang: auto}}", "a1-1.in a1-1.ans a2-1.in a2-1.ans c.cc",
			"1s 256 testlib c.cc 1 subtask1:min:50[] subtask2:min:50[] unresolved 0"},
		{Hydro, `{checker_type: lemon, checker: c.cc, subtasks: [{score: 20, cases: [{input: 1.in, output: 1.out}]},
			{time: 2s, if: [1], cases: [{input: 2.in, output: 2.out}]}]}`, numbered,
			"2s 256 0 subtask1:min:20[] subtask2:min:80[subtask1] unresolved 2"},
	} {
		if got := describe(c.format, c.settings, c.files); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", c.settings, got, c.want)
		}
	}
}
