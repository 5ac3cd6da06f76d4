package dataset

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/model"
)

var liveCodeBench = format{
	name:  "LiveCodeBench",
	marks: []string{"public_test_cases", "private_test_cases"},
	ids:   []string{"question_id"},
	read:  readLiveCodeBench,
}

// maxCaseBytes bounds one of LiveCodeBench's cases, which is in memory while it is unpacked.
const maxCaseBytes = 64 * model.MB

// liveCodeBenchPrelude gives samples the names and the limits that the reference harness does, which has them from LeetCode.
const liveCodeBenchPrelude = language.PythonPrelude + `sys.setrecursionlimit(50000)
getattr(sys, 'set_int_max_str_digits', int)(50000)
`

func readLiveCodeBench(fields *object, task *Task) error {
	metadata := fields.embeddedObject("metadata")
	function := metadata.optionalText("func_name")
	if metadata.err != nil {
		return metadata.err
	}
	task.problem.Limits.Time = 6 * time.Second
	task.problem.Kind = model.Kind{Syntax: "python", Prefix: liveCodeBenchPrelude}
	if function == "" {
		task.problem.Kind.InFunction = true
		task.problem.Checker = result.Checker{Compare: result.Lines, Numeric: true}
	} else {
		task.problem.Kind.Name = model.CallKind
		task.problem.Kind.Call = model.Call{Function: function, Nodes: true}
	}
	for _, group := range []string{"public", "private"} {
		field := group + "_test_cases"
		if err := addLiveCodeBenchCases(task, group, fields.embedded(field)); err != nil {
			return fmt.Errorf("%s: %w", field, err)
		}
	}
	return nil
}

// addLiveCodeBenchCases reads a JSON array of cases, or base64 of zlib of a pickle of that array's text.
func addLiveCodeBenchCases(task *Task, group string, content []byte) (err error) {
	var array io.Reader = bytes.NewReader(content)
	if len(content) > 0 && content[0] != '[' {
		array, err = unpackString(base64.NewDecoder(base64.StdEncoding, array))
		if err != nil {
			return err
		}
	}
	for r := range jsonRecords(buffered(array), maxCaseBytes) {
		if r.err != nil {
			return r.err
		}
		test, err := parseObject(r.data)
		if err != nil {
			return err
		}
		input := test.text("input")
		answer := test.text("output")
		if task.problem.Kind.Name == model.CallKind {
			// Each line is one argument.
			input = "[" + strings.ReplaceAll(strings.TrimSpace(input), "\n", ",") + "]"
		}
		if err := cmp.Or(test.err, task.cases.err); err != nil {
			return err
		}
		task.addCase(group, input, answer)
	}
	return nil
}
