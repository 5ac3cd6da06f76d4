// Package kind holds what differs between the kinds of problem, in a file for each:
// how a source is wrapped, and how a case is read, fed, compared and shown.
//
// A case holds its input and its answer in the form that the kind feeds and compares.
package kind

import (
	"fmt"
	"io"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/check"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/model"
)

// SourcesOf is for those who identify, start and build solutions.
func SourcesOf(k model.Kind) Sources { return of(k) }

// CasesOf is for those who read and save cases.
func CasesOf(k model.Kind) Cases { return of(k) }

// GradingOf is for those who run a case.
func GradingOf(k model.Kind) Grading { return of(k) }

// DisplayOf is for those who show a problem or a case.
func DisplayOf(k model.Kind) Display { return of(k) }

func of(k model.Kind) interface {
	Sources
	Cases
	Grading
	Display
} {
	switch k.Name {
	case model.ClassKind:
		return class{&k.Signature, k.Prelude != ""}
	case model.TestKind:
		return tests{stdio{&k}}
	case model.CallKind:
		return call{stdio{&k}}
	default:
		return stdio{&k}
	}
}

// Sources says what a solution is, and how it becomes a program.
type Sources interface {
	// CheckLanguage fails if the problem cannot be solved in a language. Its error continues the solution's name.
	CheckLanguage(l *model.Language) error
	// Skeleton is the start of a solution, or "" if the language has none. Its error continues the problem's name.
	Skeleton(l *model.Language) (string, error)
	// Wrap lays a source out for the compiler, with any code of the judge's own.
	Wrap(l *model.Language, source []byte, extension string) language.Unit
	// Compile builds a source, and words any failure in the contestant's terms.
	// If it succeeds, the program is what the last call of compile made.
	Compile(source Source, compile func(language.Unit) (Compilation, error)) (Compilation, error)
	// ToDebug is the part of a source that runs under a debugger.
	ToDebug(l *model.Language, source []byte) []byte
	// Entry names what a solution's own file should define, and gives the pattern that finds it.
	Entry(rule *language.EntryRule) (what, pattern string)
	// StartPattern matches the file that starts a folder's program, in any language.
	StartPattern() string
	// Declarations lists what marks a source as a solution of this very problem, such as "class Sum" or "class Solution.twoSum".
	Declarations() []string
}

// Cases reads and writes cases as people and files hold them.
type Cases interface {
	// ReadRecord reads a case of a manifest or a .jsonl file.
	ReadRecord(record map[string]any, answerOptional bool) (input, answer []byte, err error)
	// CheckPairs fails if a case cannot be an input file with an answer file. Its error is about their folder.
	CheckPairs() error
	// ReadInput and ReadAnswer read a case that a Go program gives.
	ReadInput(written string) (model.Blob, error)
	ReadAnswer(written string) (model.Blob, error)
	// ParseInput reads an input as a person or a generator writes it.
	ParseInput(typed []byte) ([]byte, error)
	// Files stores a case. An answer comes first, so that an input is never written without one.
	Files(name string, input, answer []byte) ([]File, error)
}

// Grading feeds a case to a program, and checks what comes out.
type Grading interface {
	// ForRun gives a case as one run is to be fed and checked.
	ForRun(c model.Case) model.Case
	// OutputDescriptor is where the program writes its result.
	OutputDescriptor() int
	// Compare checks an output. answer is nil if any output will do.
	Compare(rule result.Checker, output, answer io.Reader) (*check.Difference, error)
	// KeepOutput gives an output as a case's answer, or nil if it is none; and as a caller sees it.
	KeepOutput(output []byte) (answer []byte, printed string)
	// WriteInput, WriteAnswer and WriteOutput give a run to a checker, or an input to a validator.
	// WriteOutput returns a difference if the output is wrong whatever a checker may say.
	WriteInput(w io.Writer, input io.Reader) error
	WriteAnswer(w io.Writer, answer io.Reader) error
	WriteOutput(w io.Writer, output io.Reader) (*check.Difference, error)
}

// Display words a problem and its cases for people.
type Display interface {
	// Describe says how a solution gets its input.
	Describe(files result.Files) string
	// Declaration is the problem's signature in reports, or "".
	Declaration() string
	// ReturnsValue reports whether a solution's result is a value, and not what it prints.
	ReturnsValue() bool
	// HasFractions reports whether a result can hold numbers to which a tolerance applies.
	HasFractions() bool
	// InputFields is how many fields DescribeInput returns.
	InputFields() int
	// DescribeInput and DescribeAnswer show the beginning of a case.
	DescribeInput(input io.Reader) ([]result.Field, error)
	DescribeAnswer(answer io.Reader) (result.Field, error)
	// InputNote says what about an input may explain a failure, or returns "".
	InputNote(input []result.Field) string
	// FormatAnswer shows an answer that KeepOutput returned.
	FormatAnswer(answer []byte) string
}

// A Source is a solution that is to be compiled.
type Source struct {
	Language  *model.Language
	Name      string // for messages
	Extension string
	Text      []byte
	Includes  map[string][]byte
}

// A Compilation is the outcome of compiling a unit.
type Compilation struct {
	Failure   string // why it is CE, or ""
	Reason    result.Reason
	Output    string // the compiler's
	CPU       time.Duration
	Cacheable bool
}

// A File is part of a stored case.
type File struct {
	Path string
	Data []byte
}

// recordKeys are the keys of a record's input and answer.
type recordKeys [2]string

var (
	textKeys  = recordKeys{"input", "output"}
	valueKeys = recordKeys{"args", "expected"}
)

// check fails if a record lacks one of the keys, or has another kind's. reason says why the problem has these keys.
func (own recordKeys) check(record map[string]any, foreign recordKeys, reason string, answerOptional bool) error {
	for _, key := range foreign {
		if _, has := record[key]; has {
			return fmt.Errorf("the problem %s, so its cases have %s and %s, not %s", reason, own[0], own[1], key)
		}
	}
	required := own[:]
	if answerOptional {
		required = own[:1]
	}
	for _, key := range required {
		if _, has := record[key]; !has {
			return fmt.Errorf("the case has no %q; add it", key)
		}
	}
	return nil
}
