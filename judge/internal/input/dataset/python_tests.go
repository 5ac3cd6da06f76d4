package dataset

import (
	"fmt"
	"slices"
	"strings"
	"time"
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
	lines := slices.Concat(imports, []string{fields.optionalText("test_setup_code")}, assertions)
	task.setTests("python", "", strings.Join(lines, "\n")+"\n", 10*time.Second)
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
	return nil
}
