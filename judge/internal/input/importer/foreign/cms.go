package foreign

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/model"
)

const cmsHarmless = `name|nome|nome_breve|title|version|primary_language|public_testcases|risultati|feedback_level|` +
	`score_mode|score_precision|token_.*|(max|min)_(submission|user_test)_.*`

// CMS follows CMS's loader for the Italian format.
func CMS(r *reader) {
	task := struct {
		Time              string `yaml:"time_limit"`
		Memory            string `yaml:"memory_limit"`
		Timeout, Memlimit string
		Infile, Outfile   *string
		Count             int     `yaml:"n_input"`
		Total             float64 `yaml:"total_value"`
		OutputOnly        bool    `yaml:"output_only"`
		Others            others  `yaml:",inline"`
	}{Infile: new("input.txt"), Outfile: new("output.txt"), Total: 100}
	r.decode(&task)
	if task.OutputOnly {
		r.LeftOut = "its submissions are answers, and Gavel judges programs"
		return
	}
	r.checkOthers(task.Others, cmsHarmless)
	r.Limits.Time = quantity(r, "time_limit", cmp.Or(task.Time, task.Timeout), "s", model.ParseDuration)
	r.Limits.Memory = quantity(r, "memory_limit", cmp.Or(task.Memory, task.Memlimit), "MB", model.ParseMemory)
	r.InputFile = *cmp.Or(task.Infile, new(""))
	r.OutputFile = *cmp.Or(task.Outfile, new(""))
	r.readCMSPrograms()
	count, subtasks := r.readGEN()
	count = cmp.Or(count, task.Count)
	if task.Count != 0 && task.Count != count {
		r.failf("n_input is %d, but gen/GEN has %d cases; correct one of them", task.Count, count)
	}
	for _, g := range subtasks {
		r.add(g)
	}
	for i := 0; subtasks == nil && i < min(count, maxTests); i++ {
		r.add(group{name: "tests", rule: "sum", points: task.Total / float64(count), tests: []test{cmsTest(i)}})
	}
}

func cmsTest(i int) test {
	return test{fmt.Sprintf("input/input%d.txt", i), fmt.Sprintf("output/output%d.txt", i)}
}

func (r *reader) readCMSPrograms() {
	r.Checker = draft.Checker{Compare: "lines", IgnoreSpacing: true}
	for _, stem := range []string{"cor/correttore", "check/checker"} {
		if sources := r.sourcesNamed(stem); len(sources) > 0 || r.has(stem) {
			r.Checker.Program = r.takeProgram("checker", "cms", append(sources, stem)[0], 0)
		}
	}
	for _, stem := range []string{"cor/manager", "check/manager"} {
		if len(r.sourcesNamed(stem)) > 0 || r.has(stem) {
			r.Unresolvedf("Gavel cannot run CMS's managers, such as %s; write an `interactor`, and make the stubs the `grader`", stem)
		}
	}
	if graders := r.sourcesNamed("sol/grader"); len(graders) > 0 {
		r.Grader = r.takeSources("grader", graders...)
	}
}

// readGEN counts the cases in gen/GEN, where each has a line, and a comment "ST: POINTS" starts a subtask.
func (r *reader) readGEN() (count int, subtasks []group) {
	file := r.path("gen/GEN")
	for i, line := range slices.Collect(strings.Lines(r.text(file))) {
		command, comment, _ := strings.Cut(line, "#")
		comment = strings.TrimSpace(comment)
		if written, starts := strings.CutPrefix(comment, "ST:"); starts {
			points, err := strconv.Atoi(strings.TrimSpace(written))
			followsLooseCases := subtasks == nil && count > 0
			if err != nil || followsLooseCases {
				const cause = "this cannot start a subtask; write `# ST: POINTS` before each, the first too"
				r.faults = append(r.faults, model.Faultf(file, i+1, cause))
			}
			subtasks = append(subtasks, group{name: subtask(len(subtasks) + 1), rule: "min", points: float64(points)})
		} else if strings.TrimSpace(command) != "" || strings.HasPrefix(comment, "COPY:") {
			if last := len(subtasks) - 1; last >= 0 {
				subtasks[last].tests = append(subtasks[last].tests, cmsTest(count))
			}
			count++
		}
	}
	return count, subtasks
}
