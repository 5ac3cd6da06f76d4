package dataset

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/gavel/gavel/judge/internal/engine/check"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// MaxSampleBytes bounds a record of samples.
const MaxSampleBytes = 64 * model.MB

const failedGeneration = "the generation failed, so there is no code"

// A Sample is one attempt at a task.
type Sample struct {
	File string
	// Line is where its record begins. Several samples may have the same.
	Line int
	// TaskID is made of the Problem's content if the sample names no task.
	TaskID string
	// Problem, unless nil, is the JSON text of a problem that the sample brings.
	Problem     []byte
	problemName string
	Language    string // "" if the sample names none
	Code        string
	// Whole says that Code is a solution, not a completion.
	Whole bool
	// Lacks, unless "", says why there is no code.
	Lacks string
	// Fields is the sample as a JSON object on one line, which may hold Python's NaN and Infinity.
	// It is nil if the record is not a JSON object.
	Fields []byte
	// Err, unless nil, is a *model.Fault that says why the sample cannot be judged.
	Err error
	// LosesRest says that after this fault no more of the file can be read.
	LosesRest bool
}

// Samples streams the samples in a file called name. It never reads ahead for more than the record that it is about to give.
func Samples(r io.Reader, name string) iter.Seq[Sample] {
	return func(yield func(Sample) bool) {
		input, err := decode(buffered(r))
		if err != nil {
			yield(Sample{File: name, Err: model.Faultf(name, 0, "%v", err), LosesRest: true})
			return
		}
		for r := range jsonRecords(input, MaxSampleBytes) {
			for sample := range samplesIn(r) {
				sample.File = name
				sample.Line = r.line
				if sample.Err != nil {
					sample.Err = model.Faultf(name, r.line, "%v", sample.Err)
				}
				if !yield(sample) {
					return
				}
			}
		}
	}
}

func samplesIn(r record) iter.Seq[Sample] {
	one := func(sample Sample) iter.Seq[Sample] { return func(yield func(Sample) bool) { yield(sample) } }
	if r.err != nil {
		return one(Sample{Err: r.err, LosesRest: r.losesRest})
	}
	if !check.IsJSON(string(r.data)) {
		return one(Sample{Err: whyNoObject(r.data)})
	}
	compact := withoutSpace(r.data)
	fields, err := parseObject(compact)
	if err != nil {
		return one(Sample{Err: err})
	}
	sample := Sample{Fields: compact, Language: fields.optionalText("language")}
	sample.TaskID = fields.id("task_id", "question_id", "name")
	sample.findProblem(fields)
	switch {
	case fields.has("solution"):
		sample.Whole = true
		sample.Code = fields.text("solution")
	case fields.has("completion"):
		sample.Code = fields.text("completion")
	case fields.has("code_list"):
		sample.Whole = true
		return listedSamples(sample, fields, "code_list", "solution")
	case fields.has("completions"):
		sample.Language = multiPLELanguage(sample.Language)
		return listedSamples(sample, fields, "completions", "completion")
	case bytes.HasPrefix(fields.values["output"], []byte("[")):
		sample.Whole = true
		return listedSamples(sample, fields, "output", "solution")
	case isNull(fields.values["solution"]) || isNull(fields.values["completion"]):
		sample.Lacks = failedGeneration
	default:
		fields.fail("it has no code; give completion or solution as a string, or as null for a generation that failed")
	}
	sample.Err = fields.err
	return one(sample)
}

func (s *Sample) findProblem(fields *object) {
	switch {
	case fields.has("problem"):
		s.Problem = fields.values["problem"]
	case fields.has("completions") && fields.has("tests"):
		// MultiPL-E's samples lie in the record of their problem.
		s.Problem = s.Fields
	case s.TaskID == "":
		fields.fail("it has no task_id and no problem; add one")
	}
	if s.Problem != nil {
		s.problemName = nameOf(s.Problem)
		s.TaskID = cmp.Or(s.TaskID, s.problemName)
	}
}

// ProblemIsData reports whether the sample's problem is an object or a list, perhaps as JSON text in a string.
func (s Sample) ProblemIsData() bool {
	return text.Pattern(`\A"?(?:\{|\[\s*(?:\{|\\?"))`).Match(s.Problem)
}

// listedSamples gives a sample for each item of a list, as if it had a line of its own with the item in the field codeField.
// The record's lists are left out of that line, since they are about all its samples.
func listedSamples(shared Sample, fields *object, listField, codeField string) iter.Seq[Sample] {
	return func(yield func(Sample) bool) {
		items := fields.list(listField)
		if fields.err == nil && len(items) == 0 {
			fields.fail("its %s is empty; add a sample, or remove the record", listField)
		}
		if fields.err != nil {
			shared.Err = fields.err
			yield(shared)
			return
		}
		isShared := func(name string, value []byte) bool {
			isAboutEach := value[0] == '[' && name != "problem"
			return !isAboutEach && name != "task_id" && name != codeField
		}
		head := fmt.Appendf(nil, `{"task_id":%s`, quote(shared.TaskID))
		for _, name := range fields.names {
			if value := fields.values[name]; isShared(name, value) {
				head = fmt.Appendf(head, ",%s:%s", quote(name), value)
			}
		}
		for _, item := range items {
			sample := shared
			sample.Fields = fmt.Appendf(nil, "%s,%s:%s}", head, quote(codeField), item)
			if isNull(item) {
				sample.Lacks = failedGeneration
			} else if json.Unmarshal(item, &sample.Code) != nil {
				sample.Err = errors.New("an item of " + listField + " is not a string; make it one")
			}
			if !yield(sample) {
				return
			}
		}
	}
}

func quote(s string) []byte {
	quoted, _ := json.Marshal(s)
	return quoted
}

// FieldsOf yields the name and the value of each field of a sample, in their order.
func FieldsOf(sample []byte) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		fields, err := parseObject(sample)
		for i := 0; err == nil && i < len(fields.names); i++ {
			if !yield(fields.names[i], fields.values[fields.names[i]]) {
				return
			}
		}
	}
}

// AsLines puts each item of a JSON list on a line, so that a bad one costs no other. The count is -1 if it is no list.
func AsLines(list []byte) (lines []byte, count int) {
	items, ok := split(list, '[', ']', ",")
	if !ok {
		return nil, -1
	}
	for _, item := range items {
		if item[0] != '{' {
			item = []byte("null") // A list would be taken for several samples.
		}
		lines = append(append(lines, withoutSpace(item)...), '\n')
	}
	return lines, len(items)
}
