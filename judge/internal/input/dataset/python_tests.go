package dataset

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/internal/engine/harness"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

var humanEval = format{name: "HumanEval", marks: []string{"entry_point", "test"}, ids: []string{"task_id"}, read: readHumanEval}

func readHumanEval(fields *object, task *Task) error {
	// Translations of HumanEval have the same fields, but tests that are put together in other ways.
	if language := fields.optionalText("language"); language != "" && !strings.EqualFold(language, "python") {
		return fmt.Errorf("its language is %q, but this format is read only for Python; use MultiPL-E", language)
	}
	task.prompt = fields.text("prompt")
	// A whole solution keeps what stands before the function, since some tests call helpers that are defined there.
	helpers := task.prompt[:strings.LastIndex(task.prompt, "\ndef "+fields.text("entry_point")+"(")+1]
	task.setTests("python", helpers, checkCall(fields), 3*time.Second)
	task.problem.Kind.UnderTest = []string{fields.text("entry_point")}
	task.setReference(fields.optionalText("canonical_solution"))
	return nil
}

// checkCall returns tests that define the function check, followed by a call of it on the entry point.
func checkCall(fields *object) string {
	return fields.text("test") + "\ncheck(" + fields.text("entry_point") + ")\n"
}

var mbpp = format{name: "MBPP", marks: []string{"test_list"}, ids: []string{"task_id"}, read: readMBPP}

// readMBPP reads the full file and the sanitized one. The set-up code follows the solution, since it uses the solution's classes.
func readMBPP(fields *object, task *Task) error {
	var imports, assertions []string
	fields.get("test_imports", "a list of strings", &imports)
	fields.get("test_list", "a list of strings", &assertions)
	if len(assertions) == 0 {
		return errNoTests
	}
	lines := slices.Concat([]string{fields.optionalText("test_setup_code")}, assertions)
	task.setTests("python", strings.Join(append(imports, ""), "\n"), strings.Join(lines, "\n")+"\n", 10*time.Second)
	task.setReference(fields.optionalText("code"))
	// Some tasks ask for a function that has a built-in's name.
	task.problem.Kind.UnderTest = language.PythonDefinitions(task.reference)
	return nil
}

var leetCode = format{
	name:  "LeetCodeDataset",
	marks: []string{"entry_point", "test", "input_output"},
	ids:   []string{"task_id"},
	read:  readLeetCode,
}

// readLeetCode ignores input_output, in which many answers are the text of an error.
func readLeetCode(fields *object, task *Task) error {
	task.setTests("python", fields.text("prompt")+"\n", checkCall(fields), 3*time.Second)
	task.problem.Kind.UnderTest = []string{"Solution"}
	task.setReference(fields.optionalText("completion"))
	return nil
}

func (t *Task) setReference(completion string) {
	if strings.TrimSpace(completion) != "" {
		t.reference = completion
	}
}

func bigCodeBench(mark string) *format {
	return &format{name: "BigCodeBench", marks: []string{"entry_point", "test", mark}, ids: []string{"task_id"}, read: readBigCodeBench}
}

func readBigCodeBench(fields *object, task *Task) error {
	task.prompt = cmp.Or(fields.optionalText("complete_prompt"), fields.optionalText("prompt"))
	// As in the reference harness, a whole solution follows the head of the function, which supplies forgotten imports.
	head := task.prompt
	if fields.has("code_prompt") {
		head = fields.text("code_prompt") + "\n    pass\n"
	}
	const limit = 4 * time.Minute
	task.setTests("python", head+"\n", fields.text("test"), limit)
	task.problem.Kind.UnderTest = []string{fields.text("entry_point")}
	task.problem.Limits.Jury = limit
	task.problem.Limits.Processes = 64
	task.problem.Limits.Output = model.GB
	task.setReference(fields.optionalText("canonical_solution"))
	return nil
}

// packagesOf lists what a record says that it imports. BigCodeBench writes that as a list, or as Python's text of one.
func packagesOf(fields *object) (names []string) {
	for _, match := range text.FindAll(`[\w.]+`, string(fields.values["libs"])) {
		names = append(names, match[0])
	}
	if names == nil {
		return nil
	}
	// That leaves out what only its tests import.
	for _, match := range text.FindAll(`(?:"|\\n)(?:import|from) (\w+)`, string(fields.values["test"])) {
		names = append(names, match[1])
	}
	return names
}

var evalPlus = format{name: "EvalPlus", marks: []string{"base_input", "plus_input"}, ids: []string{"task_id"}, read: readEvalPlus}

//go:embed evalplus.py
var evalPlusTests string

// BaseCase is the case that holds the original inputs of an EvalPlus task.
const BaseCase = "base"

// readEvalPlus makes a case of each list of inputs, since one process serves a whole list there too.
func readEvalPlus(fields *object, task *Task) error {
	name := fields.text("entry_point")
	if !harness.IsIdentifier(name) {
		return fmt.Errorf("its entry_point %q is not the name of a function", name)
	}
	number := 0
	if key := keyOf(task.ID); key != task.ID {
		number, _ = strconv.Atoi(key)
	}
	var tolerance float64
	fields.get("atol", "a number", &tolerance)
	task.prompt = fields.text("prompt")
	task.reference = fields.text("canonical_solution")
	task.setTests("python", "", fmt.Sprintf("%s\ncheck(%q, %d, %g)\n", evalPlusTests, name, number, tolerance), time.Minute)
	p := &task.problem
	p.Kind.UnderTest = []string{name}
	p.Kind.TestsReadCases = true
	p.Limits.Memory = 4 * model.GB
	p.Limits.Jury = 2 * time.Minute
	p.Cases = nil
	for _, suite := range []string{BaseCase, "plus"} {
		if inputs := fields.values[suite+"_input"]; string(inputs) != "{}" {
			p.Cases = append(p.Cases, model.Case{Name: suite, Input: task.cases.blob(string(inputs)), Answer: &model.Generated{}})
		}
	}
	return nil
}
