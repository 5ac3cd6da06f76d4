package dataset

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/text"
)

// A format is the way in which one data set writes a problem.
type format struct {
	name string
	// marks are the fields that tell its records from those of the formats that follow it.
	marks []string
	// ids are the fields that may name a problem. The first that a record has counts.
	ids []string
	// read fills in a task. A mistake in a field is left in the object, and need not be returned.
	read func(*object, *Task) error
}

var formats = []*format{&leetCode, &humanEval, &mbpp, &multiPLE, &liveCodeBench, &apps, &codeContests}

func formatOf(fields *object) (*format, error) {
	// These records would pass for HumanEval's or MBPP's, and be scored on fewer tests than the user thinks.
	isMBPPPlus := fields.has("test_list") && fields.has("test")
	if fields.has("plus_input") || isMBPPPlus {
		return nil, errors.New("it is from EvalPlus, whose added tests Gavel does not read; use the original HumanEval or MBPP")
	}
	lacks := func(name string) bool { return !fields.has(name) }
	var known []string
	for _, format := range formats {
		if !slices.ContainsFunc(format.marks, lacks) {
			return format, nil
		}
		known = append(known, format.name)
	}
	found := text.Clip(strings.Join(slices.Sorted(maps.Keys(fields.values)), ", "), 200)
	return nil, fmt.Errorf("its fields (%s) are not those of a problem; use a record of %s", found, strings.Join(known, ", "))
}
