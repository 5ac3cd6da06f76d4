package dataset

import (
	"cmp"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
)

var codeContests = format{name: "CodeContests", marks: []string{"public_tests"}, ids: []string{"name"}, read: readCodeContests}

func readCodeContests(fields *object, task *Task) error {
	var limit struct{ Seconds, Nanos int32 }
	var memory int64
	fields.get("time_limit", "an object of seconds and nanos", &limit)
	fields.get("memory_limit_bytes", "a whole number", &memory)
	problem := &task.problem
	problem.Limits.Time = cmp.Or(time.Duration(limit.Seconds)*time.Second+time.Duration(limit.Nanos), 10*time.Second)
	// The reference adds this much for the interpreter.
	if memory > 0 {
		problem.Limits.Memory = memory + 32*model.MB
	}
	problem.Files = result.Files{Input: fields.optionalText("input_file"), Output: fields.optionalText("output_file")}

	for _, group := range []string{"public", "private", "generated"} {
		var tests struct{ Input, Output []string }
		fields.get(group+"_tests", "an object of the lists input and output", &tests)
		if len(tests.Input) != len(tests.Output) {
			return unpaired(group+"_tests", len(tests.Input), len(tests.Output))
		}
		for i, input := range tests.Input {
			task.addCase(group, input, tests.Output[i])
		}
	}
	problem.Checker = result.Checker{Compare: result.Tokens, IgnoreCase: true, ASCIICase: true, AbsoluteTolerance: 1e-5}
	return nil
}
