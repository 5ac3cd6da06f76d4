package dataset

import (
	"fmt"

	"github.com/gavel/gavel/judge/internal/engine/language"
)

var liveCodeBench = format{
	name:  "LiveCodeBench",
	marks: []string{"public_test_cases", "private_test_cases"},
	ids:   []string{"question_id"},
	read:  readLiveCodeBench,
}

// liveCodeBenchPrelude gives samples the names and the limits that the reference harness does, which has them from LeetCode.
const liveCodeBenchPrelude = language.PythonPrelude + `sys.setrecursionlimit(50000)
getattr(sys, 'set_int_max_str_digits', int)(50000)
`

func readLiveCodeBench(fields *object, task *Task) error {
	reader := testsReader{task: task, rule: &liveCodeBenchRule}
	reader.begin(fields)
	for _, reader.group = range []string{"public", "private"} {
		field := reader.group + "_test_cases"
		if err := reader.addListed(fields.embedded(field)); err != nil {
			return fmt.Errorf("%s: %w", field, err)
		}
	}
	return nil
}
