package dataset

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/internal/text"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/model"
)

// A Task is one problem of a data set.
type Task struct {
	ID       string       // as the data set spells it
	Language string       // of the data set's samples, or "" if they may have any
	Digest   model.Digest // of its record
	// Checker, unless "", is a Python program of CMS's convention.
	Checker string

	problem model.Problem
	// reference, unless "", is a completion that is known to be right.
	reference string
	// prompt is the source that a completion continues. Without one, a completion is a whole solution.
	prompt string
	// adapt, unless nil, fits the kind and the code to each other for one sample. It returns the code.
	adapt func(k *model.Kind, code string, whole bool) string
	cases *caseWriter
}

// memoryLimit applies where the reference harness has no limit.
const memoryLimit = 2 * model.GB

func newTask(id string, digest model.Digest, cases *caseWriter) *Task {
	problem := model.Problem{Name: id, Limits: model.DefaultLimits, Checker: result.Checker{Compare: result.Tokens}}
	problem.Limits.Memory = memoryLimit
	return &Task{ID: id, Digest: digest, problem: problem, cases: cases}
}

// Program returns a fresh shallow copy of the problem, without a Project, and the source to submit for a sample.
// whole says that code is a solution, not a completion.
func (t *Task) Program(code string, whole bool) (*model.Problem, string) {
	problem := t.problem
	problem.Kind.Prompt = t.prompt
	if !whole && t.prompt != "" {
		problem.Kind.Prefix = t.prompt
	}
	if t.adapt != nil {
		code = t.adapt(&problem.Kind, code, whole)
	}
	return &problem, code
}

// Kind is that of the task, before it is fitted to a sample.
func (t *Task) Kind() model.Kind { return t.problem.Kind }

// Reference is a right solution in the task's Language, or a right completion. It is "" if none is known.
func (t *Task) Reference(whole bool) string {
	if whole && t.reference != "" {
		return t.prompt + t.reference
	}
	return t.reference
}

// setTests makes the task a test program in one of the built-in languages, each of which is named as its syntax is.
func (t *Task) setTests(name, prefix, tests string, limit time.Duration) {
	t.Language = name
	t.problem.Kind = model.Kind{Name: model.TestKind, Syntax: language.SyntaxNamed(name), Prefix: prefix, Tests: tests}
	t.problem.Cases = kind.TestCases(t.problem.Kind)
	t.problem.Limits.Time = limit
}

// addCase adds a case that is named by its group and its place among all the task's cases, such as "private/4".
func (t *Task) addCase(group, input, answer string) {
	name := group + "/" + strconv.Itoa(len(t.problem.Cases)+1)
	t.problem.Cases = append(t.problem.Cases, model.Case{Name: name, Input: t.cases.blob(input), Answer: t.cases.blob(answer)})
}

var errNoTests = errors.New("it has no tests, so a pass would prove nothing; leave its samples out")

func (t *Task) validate() error {
	if t.cases.err != nil {
		return t.cases.err
	}
	if len(t.problem.Cases) == 0 {
		return errNoTests
	}
	return cmp.Or(model.Complete(&t.problem), model.CompleteCases(&t.problem))
}

// size estimates the memory that the task takes.
func (t *Task) size() int64 {
	const taskBytes, caseBytes = 1024, 320
	source := len(t.prompt) + len(t.reference) + len(t.Checker) + len(t.problem.Kind.Prefix) + len(t.problem.Kind.Tests)
	return int64(taskBytes+source+caseBytes*len(t.problem.Cases)) + t.cases.held
}

// A format is the way in which one data set writes a problem.
type format struct {
	name string
	// marks are the fields that tell its records from those of the formats that follow it.
	marks []string
	// ids are the fields that may name a problem. The first that a record has counts. One with none goes by its number.
	ids []string
	// read fills in a task. A mistake in a field is left in the object, and need not be returned.
	read func(*object, *Task) error
}

var formats = append([]*format{
	&evalPlus, bigCodeBench("libs"), bigCodeBench("complete_prompt"), &leetCode, &humanEval, &mbpp, &multiPLE, &liveCodeBench, &codeContests,
}, rowFormats...)

// readTask makes a task of a record of a format.
func (f *format) readTask(id string, record []byte, cases *caseWriter) (*Task, error) {
	fields, err := parseObject(record)
	if err != nil {
		return nil, err
	}
	task := newTask(id, sha256.Sum256(record), cases)
	err = f.read(fields, task)
	if err = cmp.Or(fields.err, err); err == nil {
		err = task.validate()
	}
	if err != nil {
		return nil, fmt.Errorf("%s problem %q: %w", f.name, id, err)
	}
	return task, nil
}

func formatOf(fields *object) (*format, error) {
	// Such a record would pass for MBPP's, and be scored on fewer tests than the user thinks.
	if fields.has("test_list") && fields.has("test") {
		return nil, errors.New("it is MBPP+ in the layout of MBPP; use EvalPlus's own MbppPlus.jsonl.gz")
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
	return nil, fmt.Errorf("its fields (%s) are not those of a problem; use a record of %s", found, strings.Join(slices.Compact(known), ", "))
}
