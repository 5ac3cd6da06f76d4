package dataset

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/internal/engine/check"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// maxCaseBytes bounds a case of a list, which is in memory while it is unpacked.
const maxCaseBytes = 64 * model.MB

// testTime is the limit of an assert or a test. The data sets that have them state none.
const testTime = 10 * time.Second

// A testsReader gives a task its tests, and goes by their shape alone.
type testsReader struct {
	task  *Task
	rule  *rule
	group string // begins the names of the cases
	// function is the one that the cases call, or "" if they read stdin.
	function string
	answers  []string // kept only for the rule's fit
}

// begin applies the rule, and finds the name of the function that a row may give apart from its tests.
func (r *testsReader) begin(row *object) {
	p := &r.task.problem
	p.Limits.Time = r.rule.time
	p.Kind = r.rule.kind
	p.Checker = r.rule.checker
	r.task.adapt = r.rule.adapt
	r.findFunction(row)
}

// findFunction passes over a metadata that is no object, since sets put all sorts of things there.
func (r *testsReader) findFunction(fields *object) {
	for _, holder := range []*object{fields.embeddedObject("extra_info"), fields.embeddedObject("metadata"), fields} {
		r.function = cmp.Or(holder.optionalText("fn_name"), holder.optionalText("func_name"), r.function)
	}
}

// add reads some tests, which may be JSON text in a string.
func (r *testsReader) add(tests []byte) error {
	if len(tests) == 0 || isNull(tests) {
		return errNoTests
	}
	if tests[0] == '"' {
		var written string
		if err := json.Unmarshal(tests, &written); err != nil {
			return err
		}
		tests = []byte(strings.TrimSpace(written))
		// Packed cases are base64 of zlib, whose first byte is always the same.
		isData := text.Pattern(`\A(?:[\[{]|\z|e[AFJN][\w+/=]{20})`).Match(tests)
		if !isData {
			return r.setProgram(written)
		}
	}
	if !bytes.HasPrefix(tests, []byte("{")) {
		return r.addListed(tests)
	}
	fields, err := parseObject(tests)
	if err != nil {
		return err
	}
	return r.addParallel(fields)
}

func (r *testsReader) setProgram(tests string) error {
	r.task.adapt = nil
	r.task.problem.Checker = tokens
	r.task.setTests("python", "", tests, testTime)
	return nil
}

// addParallel reads the lists inputs and outputs, or verl's assert_case.
func (r *testsReader) addParallel(fields *object) error {
	r.findFunction(fields)
	inputs, answers, asserts := fields.list("inputs"), fields.list("outputs"), fields.list("assert_case")
	isGiven := func(value []byte) bool { return !isNull(value) && string(value) != `""` }
	switch {
	case fields.err != nil:
		return fields.err
	case slices.ContainsFunc(asserts, isGiven) && slices.ContainsFunc(slices.Concat(inputs, answers), isGiven):
		return errors.New("it has both asserts and inputs or outputs; give only one kind of test")
	case slices.ContainsFunc(asserts, isGiven):
		return r.addListed(fields.values["assert_case"])
	case len(inputs) != len(answers):
		return unpaired("the tests", len(inputs), len(answers))
	}
	for i := range inputs {
		if err := r.addCase(inputs[i], answers[i]); err != nil {
			return err
		}
	}
	r.fitChecker()
	return nil
}

// addListed reads a JSON array of cases or of asserts; or base64 of zlib of a pickle of that array's text.
func (r *testsReader) addListed(content []byte) (err error) {
	if text.Pattern(`\A\[\s*"`).Match(content) {
		var asserts []string
		if json.Unmarshal(content, &asserts) != nil {
			return errors.New("it is not a list of asserts, each a string; make it one")
		}
		tests, err := language.PythonAssertList(asserts)
		if err != nil {
			return err
		}
		return r.setProgram(tests)
	}
	var array io.Reader = bytes.NewReader(content)
	if len(content) > 0 && content[0] != '[' {
		if array, err = unpackString(base64.NewDecoder(base64.StdEncoding, array)); err != nil {
			return err
		}
	}
	for item := range jsonRecords(buffered(array), maxCaseBytes) {
		if item.err != nil {
			return item.err
		}
		test, err := parseObject(item.data)
		if err != nil {
			return err
		}
		r.findFunction(test)
		if test.optionalText("testtype") == "functional" && r.function == "" {
			return errors.New("its tests call a function that it does not name; give the row a func_name in metadata")
		}
		if err := cmp.Or(test.err, r.addCase(test.values["input"], test.values["output"])); err != nil {
			return err
		}
	}
	r.fitChecker()
	return nil
}

func (r *testsReader) fitChecker() {
	if r.rule.fit != nil && r.function == "" {
		r.rule.fit(&r.task.problem.Checker, r.answers)
	}
}

func (r *testsReader) addCase(input, answer []byte) error {
	number := len(r.task.problem.Cases) + 1
	if input == nil || answer == nil {
		return fmt.Errorf("in test %d, the input or the output is missing; add it", number)
	}
	if r.function != "" {
		return r.addCall(input, answer)
	}
	stdin, inputIsText := joinLines(input)
	stdout, answerIsText := joinLines(answer)
	if !inputIsText || !answerIsText {
		return fmt.Errorf("test %d is neither text nor a list of lines; mend the record", number)
	}
	if r.rule.fit != nil {
		r.answers = append(r.answers, stdout)
	}
	r.task.addCase(r.group, stdin, stdout)
	return r.task.cases.err
}

// addCall reads a list of arguments and a value, as APPS has them; or text with an argument on each line, and a value as text.
func (r *testsReader) addCall(input, answer []byte) error {
	p := &r.task.problem
	p.Checker = tokens
	p.Kind = model.Kind{Name: model.CallKind, Syntax: "python", Prefix: cmp.Or(r.rule.kind.Prefix, liveCodeBenchPrelude)}
	var lines, value string
	switch {
	case input[0] == '[':
		p.Kind.Call = model.Call{Function: r.function, IntegerKeys: true, WrappedAnswer: true}
		r.task.addCase(r.group, string(input), string(answer))
	case json.Unmarshal(input, &lines) == nil:
		p.Kind.Call = model.Call{Function: r.function, Nodes: true, BareStrings: r.rule.bareStrings}
		// verl writes a returned string without its quotes.
		if json.Unmarshal(answer, &value) != nil || !check.IsJSON(value) {
			value = string(answer)
		}
		arguments := "[" + strings.ReplaceAll(strings.TrimSpace(lines), "\n", ",") + "]"
		if !check.IsJSON(arguments) {
			return fmt.Errorf("input %d does not have one argument in JSON on each line; mend the record", len(p.Cases)+1)
		}
		r.task.addCase(r.group, arguments, value)
	default:
		return fmt.Errorf("input %d is not a list of arguments; mend the record", len(p.Cases)+1)
	}
	return r.task.cases.err
}

// joinLines reads a JSON string, a list of strings that are lines, or a number.
func joinLines(value []byte) (string, bool) {
	var whole string
	var lines []string
	switch value[0] {
	case '"':
		err := json.Unmarshal(value, &whole)
		return whole, err == nil
	case '[':
		err := json.Unmarshal(value, &lines)
		return strings.Join(lines, "\n"), err == nil
	}
	return string(value), text.Pattern(`\A-?\d`).Match(value)
}

func unpaired(field string, inputs, answers int) error {
	return fmt.Errorf("the inputs and outputs in %s do not pair up (%d and %d); mend the record", field, inputs, answers)
}
