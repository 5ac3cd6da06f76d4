package dataset

import (
	"fmt"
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
