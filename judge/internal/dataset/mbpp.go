package dataset

import (
	"slices"
	"strings"
	"time"
)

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
