package kind

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/check"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// tests is the kind in which source of the problem's calls the solution. Its cases hold nothing but their names. Unless the
// language's driver has cases of its own, each run is given a secret, which the driver gives back once the tests have ended.
type tests struct{ stdio }

var errNoCases = errors.New("the problem is a test program, which takes no input and has no cases; add to its tests instead")

func (k tests) support() *language.Support { return language.OfSyntax(k.Syntax) }

func (k tests) name() string { return cmp.Or(k.TestsName, "tests") }

// HasTestRunner reports whether a problem's driver runs all its cases, and reports with language.TestEvents.
func HasTestRunner(k model.Kind) bool {
	if k.Name != model.TestKind {
		return false
	}
	rule := language.OfSyntax(k.Syntax).Tests
	return rule != nil && rule.Cases != nil
}

// IsIsolated reports whether a problem's answers, or its tests, stay out of the solution's process.
func IsIsolated(k model.Kind) bool {
	hasTester := HasTestRunner(k) && !k.SharedProcess
	return k.Name != model.TestKind || hasTester
}

// TestCases returns the cases of a test program.
func TestCases(k model.Kind) (cases []model.Case) {
	names := []string{model.WholeTests}
	if HasTestRunner(k) {
		names = language.OfSyntax(k.Syntax).Tests.Cases(k.Tests)
	}
	for _, name := range names {
		c := model.Case{Name: name, Input: model.Text(name), Answer: model.Text("")}
		if name == model.WholeTests {
			c.Input = model.Text("") // Stored baselines know it by this content.
		}
		cases = append(cases, c)
	}
	return cases
}

// AddTests makes a kind a test program, or fails as CheckTests does. It leaves it to model.Complete to refuse a class problem.
func AddTests(k *model.Kind, source string) error {
	k.Name = cmp.Or(k.Name, model.TestKind)
	k.Tests = source
	return CheckTests(*k)
}

// FollowReference has Python tests take from a solution what the reference defines, and know it by the reference's name.
func FollowReference(k *model.Kind, reference *model.Source) {
	if HasTestRunner(*k) {
		source, _ := fs.ReadFile(reference.FS, reference.Path) // Its build reports a failure.
		helpers := language.PythonDefinitions(k.Prefix)
		isHelper := func(name string) bool { return slices.Contains(helpers, name) }
		k.UnderTest = slices.DeleteFunc(language.PythonDefinitions(string(source)), isHelper)
		k.Module = strings.TrimSuffix(path.Base(reference.Path), path.Ext(reference.Path))
	}
}

// CheckTests fails if a test program cannot be run, whatever the solution.
func CheckTests(k model.Kind) error {
	support := tests{stdio{&k}}.support()
	rule := support.Tests
	switch {
	case rule == nil:
		return fmt.Errorf("tests cannot be run in this language; write them in one of %s", strings.Join(language.WithTests(), ", "))
	case strings.TrimSpace(k.Tests) == "":
		return errors.New("the tests are empty, so a pass would prove nothing")
	case !rule.HasEntry(k.Tests):
		return fmt.Errorf("the tests have nothing to start; give them %s", rule.EntryName)
	case support.OnlyDefines(k.Tests):
		return errors.New("the tests only define or import things, so any solution would pass; call each test at their end, as in check_add()")
	}
	return nil
}

func (k tests) CheckLanguage(l *model.Language) error {
	if !language.CanJoin(*k.Kind, l) || k.support().Tests == nil {
		return fmt.Errorf("is in %s, but the problem's tests are in %s", l.Name, k.Syntax)
	}
	return nil
}

func (k tests) Skeleton(l *model.Language) (string, error) {
	if k.CheckLanguage(l) != nil {
		return "", fmt.Errorf("is a test program in %s, which cannot be solved in %s; use %[1]s", k.Syntax, l.Name)
	}
	return "", nil
}

func (k tests) Wrap(l *model.Language, source []byte, extension string) language.Unit {
	if k.CheckLanguage(l) != nil {
		return k.stdio.Wrap(l, source, extension) // Compile refuses it.
	}
	joined := k.joined(source, extension)
	joined.Kind = *k.Kind
	joined.Tests = k.Tests
	joined.TestsName = k.name()
	return k.support().Tests.Unit(k.support(), joined)
}

func (k tests) Compile(source Source, compile func(language.Unit) (Compilation, error)) (Compilation, error) {
	if err := CheckTests(*k.Kind); err != nil {
		return Compilation{}, err
	}
	if err := k.CheckLanguage(source.Language); err != nil {
		return Compilation{Failure: "it " + err.Error()}, nil
	}
	result, err := compile(k.Wrap(source.Language, source.Text, source.Extension))
	if missing := k.support().Tests.MissingLibrary; err == nil && result.Failure != "" && missing != nil {
		err = missing(k.Prefix+k.Tests, result.Output)
	}
	return result, err
}

// Entry matches any source, since the tests start the program.
func (tests) Entry(*language.EntryRule) (what, pattern string) { return "", "" }

func (tests) ReadRecord(map[string]any, bool) (input, answer []byte, err error) {
	return nil, nil, errNoCases
}

func (tests) CheckPairs() error { return errNoCases }

func (tests) ReadInput(string) (model.Blob, error) { return nil, errNoCases }

func (tests) ParseInput([]byte) ([]byte, error) { return nil, errNoCases }

func (tests) Files(string, []byte, []byte) ([]File, error) { return nil, errNoCases }

func (k tests) ForRun(c model.Case) model.Case {
	if HasTestRunner(*k.Kind) {
		return c
	}
	secret := model.Text(rand.Text())
	c.Input = secret
	c.Answer = secret
	return c
}

// OutputDescriptor is not stdout, so that what a solution prints does no harm.
func (tests) OutputDescriptor() int { return 3 }

func (k tests) Compare(_ result.Checker, output, answer io.Reader) (*check.Difference, error) {
	const longestReply = 16 * model.MB
	secret, err := io.ReadAll(answer)
	if err != nil {
		return nil, err
	}
	reply, err := io.ReadAll(io.LimitReader(output, longestReply))
	if err != nil || string(reply) == string(secret) {
		return nil, err
	}
	if strings.HasPrefix(string(reply), language.UnprovenMark) {
		return k.readObjections(string(reply)), nil
	}
	failure, failed := strings.CutPrefix(string(reply), language.FailureMark)
	if !failed {
		return nil, check.ErrUnfinished
	}
	number, said, _ := strings.Cut(failure, "\n")
	line, _ := strconv.Atoi(number)
	return &check.Difference{Message: DescribeAssertion(*k.Kind, line, said)}, nil
}

func (k tests) readObjections(reply string) *check.Difference {
	difference := &check.Difference{}
	for entry := range strings.Lines(reply) {
		number, rest, _ := strings.Cut(strings.TrimPrefix(entry, language.UnprovenMark), " ")
		isDoubt, cause, _ := strings.Cut(rest, " ")
		line, _ := strconv.Atoi(number)
		objection := check.Objection{Line: line, Cause: cause, Excuses: []string{number}, IsDoubt: isDoubt == "true"}
		difference.Objections = append(difference.Objections, objection)
	}
	return difference
}

// DescribeAssertion gives the place of a statement of the tests, its source, and what the driver said of it.
func DescribeAssertion(problem model.Kind, line int, said string) string {
	k := tests{stdio{&problem}}
	if k.TestsReadCases {
		return said // The statement is the judge's own.
	}
	message := k.name() + " failed"
	if statement := k.support().Tests.Statement(k.Tests, line); statement != "" {
		message = fmt.Sprintf("%s:%d: %s", k.name(), line, text.Clip(strings.TrimSuffix(statement, ":"), 300))
	}
	var parts []string
	for part := range strings.Lines(said) {
		if part = strings.TrimSpace(part); part != "" {
			parts = append(parts, part)
		}
	}
	if parts != nil {
		message += ": " + text.Clip(strings.Join(parts, "; "), 700)
	}
	return message
}

func (k tests) KeepOutput(output []byte) (answer []byte, printed string) {
	if k.TestsReadCases {
		return output, ""
	}
	return nil, ""
}

func (k tests) Describe(result.Files) string { return fmt.Sprintf("test program in %s", k.Syntax) }

func (tests) HasFractions() bool { return false }

func (tests) InputFields() int { return 0 }

func (tests) DescribeInput(io.Reader) ([]result.Field, error) { return []result.Field{}, nil }

func (tests) InputNote([]result.Field) string { return "" }
