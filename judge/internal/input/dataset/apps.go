package dataset

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

var apps = format{name: "APPS", marks: []string{"question", "input_output"}, ids: []string{"problem_id", "id"}, read: readAPPS}

// appsPrelude gives samples the names that the reference harness does, but for numpy.
const appsPrelude = `import collections, fractions, heapq, itertools, math, random, sys, time
from collections import ChainMap, Counter, OrderedDict, defaultdict, deque
from functools import lru_cache
from heapq import *
from itertools import accumulate, combinations, permutations, product
from math import ceil, cos, exp, fabs, floor, gcd, log, log2, sin, sqrt, tan
from sys import stdin, stdout
from typing import List, Tuple
getattr(sys, 'set_int_max_str_digits', int)(0)
`

const (
	numpyUse = `\bnp\.`
	ownNP    = `\bnp[ \t]*=[^=]`
	fraction = `\.\d`
)

// importNumpy imports numpy only for a sample that may use it, since that is slow and numpy may be missing.
func importNumpy(kind *model.Kind, code string, _ bool) string {
	if text.Pattern(numpyUse).MatchString(code) && !text.Pattern(ownNP).MatchString(code) {
		kind.Prefix += "import numpy as np\n"
	}
	return code
}

func readAPPS(fields *object, task *Task) error {
	tests := fields.embeddedObject("input_output")
	function := tests.optionalText("fn_name")
	inputs := tests.list("inputs")
	answers := tests.list("outputs")
	if tests.err != nil {
		return tests.err
	}
	if len(inputs) != len(answers) {
		return unpaired("input_output", len(inputs), len(answers))
	}
	task.adapt = importNumpy
	task.problem.Limits.Time = 4 * time.Second
	task.problem.Kind = model.Kind{Syntax: "python", Prefix: appsPrelude}
	if function == "" {
		task.problem.Kind.InFunction = true
		return addAPPSStdinCases(task, inputs, answers)
	}
	task.problem.Kind.Name = model.CallKind
	task.problem.Kind.Call = model.Call{Function: function, IntegerKeys: true, WrappedAnswer: true}
	for i, arguments := range inputs {
		if arguments[0] != '[' {
			return fmt.Errorf("input %d is not a list of arguments; mend the record", i+1)
		}
		task.addCase("test", string(arguments), string(answers[i]))
	}
	return nil
}

func addAPPSStdinCases(task *Task, inputs, answers [][]byte) error {
	hasFraction := false
	longestInteger := 0
	for i := range inputs {
		input, inputIsText := joinLines(inputs[i])
		answer, answerIsText := joinLines(answers[i])
		if !inputIsText || !answerIsText {
			return fmt.Errorf("test %d is neither text nor a list of lines; mend the record", i+1)
		}
		hasFraction = hasFraction || text.Pattern(fraction).MatchString(answer)
		for word := range strings.FieldsSeq(answer) {
			if digits := strings.TrimPrefix(word, "-"); strings.Trim(digits, "0123456789") == "" {
				longestInteger = max(longestInteger, len(digits))
			}
		}
		task.addCase("test", input, answer)
	}
	task.problem.Checker.Numeric = !hasFraction
	if hasFraction {
		// The reference's relative tolerance is always 1e-5, and so takes 1000001 for 1000000.
		task.problem.Checker.AbsoluteTolerance = 1e-3
		task.problem.Checker.RelativeTolerance = math.Pow10(-max(5, longestInteger))
	}
	return nil
}

// joinLines reads a JSON string, or a list of strings that are lines.
func joinLines(value []byte) (string, bool) {
	if value[0] == '"' {
		var whole string
		err := json.Unmarshal(value, &whole)
		return whole, err == nil
	}
	var lines []string
	err := json.Unmarshal(value, &lines)
	return strings.Join(lines, "\n"), err == nil && lines != nil
}

func unpaired(field string, inputs, answers int) error {
	return fmt.Errorf("the inputs and outputs in %s do not pair up (%d and %d); mend the record", field, inputs, answers)
}
