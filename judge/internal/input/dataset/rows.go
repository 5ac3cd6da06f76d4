package dataset

import (
	_ "embed"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/result"
)

// A rule is how a data set runs and compares the cases that read stdin or call a function.
type rule struct {
	time    time.Duration
	checker result.Checker
	// kind is that of its stdin problems. Its prefix serves for calls too.
	kind model.Kind
	// bareStrings is as in model.Call.
	bareStrings bool
	// These may be nil. fit adapts the checker to the answers, and more reads the row's other fields.
	adapt func(k *model.Kind, code string, whole bool) string
	fit   func(checker *result.Checker, answers []string)
	more  func(row *object, task *Task) error
}

var (
	tokens            = result.Checker{Compare: result.Tokens}
	liveCodeBenchRule = rule{
		time: 6 * time.Second, checker: result.Checker{Compare: result.Lines, Numeric: true},
		kind: model.Kind{Syntax: "python", Prefix: liveCodeBenchPrelude, InFunction: true},
	}
	appsRule = rule{
		time: 4 * time.Second, checker: tokens, adapt: importNumpy, fit: tolerateFractions,
		kind: model.Kind{Syntax: "python", Prefix: appsPrelude, InFunction: true},
	}
	verlRule = rule{
		time: 10 * time.Second, checker: result.Checker{Compare: result.Exact}, kind: model.Kind{Overlooks: model.FinalNewlines},
		bareStrings: true,
	}
	trimmed = rule{
		time: 5 * time.Second, checker: result.Checker{Compare: result.Lines}, kind: model.Kind{Overlooks: model.Indentation},
	}
	kodCode    = rule{time: 6 * time.Second, checker: tokens, more: readKodCodeReference}
	codeforces = rule{time: 2 * time.Second, checker: tokens, kind: model.Kind{Overlooks: model.CaseOfYesAndNo}, more: readCodeforcesTerms}
)

// rowFormats differ only in where the tests lie, and in the rule. The last ones are tests with no row around them.
var rowFormats = []*format{
	rowsOf("verl", "reward_model.ground_truth", &verlRule),
	rowsOf("PrimeIntellect", "verification_info.test_cases", &trimmed),
	rowsOf("NeMo Gym", "verifier_metadata.unit_tests", &liveCodeBenchRule),
	rowsOf("open-r1/codeforces", "official_tests", &codeforces),
	rowsOf("APPS or TACO", "input_output", &appsRule),
	rowsOf("DeepCoder", "tests", &liveCodeBenchRule),
	rowsOf("AceCode", "test_cases", &liveCodeBenchRule),
	rowsOf("KodCode", "test", &kodCode),
	rowsOf("KodCode", "test_code", &kodCode),
	bareTests("inputs"),
	bareTests("assert_case"),
}

var rowIDs = []string{"task_id", "problem_id", "id", "question_id", "hash_id"}

// rowsOf makes the format of rows whose tests are in a field, or in one of an object in a field.
func rowsOf(name, path string, rule *rule) *format {
	outer, inner, isNested := strings.Cut(path, ".")
	read := func(row *object, task *Task) error {
		reader := testsReader{task: task, rule: rule, group: "test"}
		reader.begin(row)
		holder, field := row, outer
		if isNested {
			holder, field = row.embeddedObject(outer), inner
			reader.findFunction(holder)
			task.Language = holder.optionalText("language")
		}
		if err := errors.Join(holder.err, reader.add(holder.values[field])); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		if rule.more != nil {
			return rule.more(row, task)
		}
		return nil
	}
	return &format{name: name, marks: []string{outer}, ids: rowIDs, read: read}
}

func bareTests(mark string) *format {
	read := func(tests *object, task *Task) error {
		reader := testsReader{task: task, rule: &liveCodeBenchRule, group: "test"}
		reader.begin(tests)
		return reader.addParallel(tests)
	}
	return &format{name: "bare tests", marks: []string{mark}, ids: rowIDs, read: read}
}

func readKodCodeReference(row *object, task *Task) error {
	for _, field := range []string{"solution", "solution_code"} {
		task.setReference(row.optionalText(field))
	}
	task.problem.Kind.UnderTest = language.PythonDefinitions(task.reference)
	return nil
}

//go:embed row_checker.py
var rowChecker string

func readCodeforcesTerms(row *object, task *Task) error {
	if row.optionalText("interaction_format") != "" {
		return errors.New("it is interactive, and the row has no interactor; leave its samples out")
	}
	limits := &task.problem.Limits
	seconds, megabytes := limits.Time.Seconds(), float64(limits.Memory/model.MB)
	row.get("time_limit", "a number of seconds", &seconds)
	row.get("memory_limit", "a number of megabytes", &megabytes)
	limits.Time = time.Duration(seconds * float64(time.Second))
	limits.Memory = int64(megabytes * model.MB)
	if row.optionalText("input_mode") == "file" {
		task.problem.Files = result.Files{Input: "input.txt", Output: "output.txt"}
	}
	if checker := row.optionalText("generated_checker"); strings.TrimSpace(checker) != "" {
		// Go's escapes for what is not ASCII are Python's too.
		task.Checker = fmt.Sprintf("%s\nmain(%s)\n", rowChecker, strconv.QuoteToASCII(checker))
	}
	return nil
}
