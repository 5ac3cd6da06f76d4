package dataset

import "time"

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
