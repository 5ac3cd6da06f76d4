package dataset

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode"

	"github.com/gavel/gavel/judge/internal/text"

	"github.com/gavel/gavel/judge/internal/engine/check"
	"github.com/gavel/gavel/judge/internal/model"
)

// maxSampleBytes bounds a record of samples.
const maxSampleBytes = 32 * model.MB

// A Sample is one attempt at a task.
type Sample struct {
	File string
	// Line is where its record begins. Several samples may have the same.
	Line     int
	TaskID   string
	Language string // "" if the sample names none
	Code     string
	// Whole says that Code is a solution, not a completion.
	Whole bool
	// IsNull says that the generation failed, so that there is no code.
	IsNull bool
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
		for r := range jsonRecords(input, maxSampleBytes) {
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
	case isNull(fields.values["solution"]) || isNull(fields.values["completion"]):
		sample.IsNull = true
	default:
		fields.fail("it has no code; give completion or solution as a string, or as null for a generation that failed")
	}
	sample.Err = fields.err
	return one(sample)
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
		head := fmt.Appendf(nil, `{"task_id":%s`, quote(shared.TaskID))
		for _, name := range fields.names {
			if value := fields.values[name]; value[0] != '[' && name != "task_id" && name != codeField {
				head = fmt.Appendf(head, ",%s:%s", quote(name), value)
			}
		}
		for _, item := range items {
			sample := shared
			sample.Fields = fmt.Appendf(nil, "%s,%s:%s}", head, quote(codeField), item)
			sample.IsNull = isNull(item)
			if !sample.IsNull && json.Unmarshal(item, &sample.Code) != nil {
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

// openingFence matches a line that opens a block. Models often put prose or a tag before
// the fence, which Markdown does not allow. Such a fence must name its language.
const openingFence = "^(?:(`{3,}|~{3,})[^`]*|[^`]+(`{3,})[\\w+#]+)$"

// LastFencedBlock returns the content of the last block of Markdown code in a reply, or the reply itself if it has none.
// A block that is never closed, as in a reply that was cut off, counts only if it is the only one.
func LastFencedBlock(reply string) string {
	var last, block strings.Builder
	var fence, indent string
	closed := false
	// Tildes also underline headings, so they count only where no backticks do.
	hasBackticks := strings.Contains(reply, "```")
	for line := range strings.Lines(reply) {
		trimmed := strings.TrimSpace(line)
		switch {
		case fence == "":
			match := text.Pattern(openingFence).FindStringSubmatch(trimmed)
			isUnderline := match != nil && hasBackticks && strings.HasPrefix(match[1], "~")
			if match == nil || isUnderline {
				continue
			}
			fence = match[1] + match[2]
			indent = line[:len(line)-len(strings.TrimLeft(line, " \t"))]
			block.Reset()
		case closesBlock(trimmed, fence):
			fence = ""
			closed = true
			last.Reset()
			last.WriteString(block.String())
		default:
			block.WriteString(strings.TrimPrefix(line, indent))
		}
	}
	switch {
	case closed:
		return last.String()
	case fence != "":
		return block.String()
	}
	return reply
}

// closesBlock allows a tag or prose after the fence, but not the name of a language.
func closesBlock(line, fence string) bool {
	rest := strings.TrimLeft(line, fence[:1])
	return strings.HasPrefix(line, fence) && strings.IndexFunc(rest, unicode.IsLetter) != 0
}
