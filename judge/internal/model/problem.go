package model

import (
	"bytes"
	"crypto/sha256"
	"io"
	"path"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/result"
)

// A Problem is a set of cases, and the rules by which solutions are judged on them.
type Problem struct {
	Project       *Project
	Name          string
	Statement     string // path in the project, or ""
	Kind          Kind
	Limits        Limits
	Checker       result.Checker
	HasComparison bool  // the Checker was given, even if as the default
	ExactNumbers  bool  // the Checker was given a tolerance, so one of 0 does not mean the default
	CustomChecker *Jury // in place of Checker
	ChecksAlone   bool  // in a trial without a reference, the CustomChecker is run with an empty answer
	Interactor    *Jury
	Passes        int // the most times that a case may run the solution; 0 is once
	Files         result.Files
	// PossibleFiles are the input and output files that a source without a manifest mentions. A solution gets them only if
	// it does not use the standard streams.
	PossibleFiles []result.Files
	Folder        Folder          // may be nil
	Scoring       *result.Scoring // nil if cases only pass or fail
	Order         string          // the leaderboard's order: TotalOrder, RelativeOrder, or "" if none was named
	// Unresolved lists what an import could not read. While there is any, the problem gives no verdict.
	Unresolved []string

	// These programs may be nil. The generator and the reference make what is Generated, and the validator sees every input.
	Generator, Validator, Reference *Source
	GeneratorConvention             result.Convention // AHC, or "" for one that takes SEED SIZE and prints
	CaseGenerators                  []*Source         // those that only some cases name

	// InputsAreValid says that the validator has already seen the inputs, as it has those of the built-in problems.
	InputsAreValid bool

	Cases     []Case // filled only for the problems that a command selects
	Solutions []Solution
	// OmittedCases counts the archive's cases that were not selected.
	OmittedCases int
	// NoCases, unless nil, says why the problem has none. Its solutions are then only built.
	NoCases *NoCases
}

// NoCases is why a problem's cases are not to be had, and whether that is an error.
type NoCases struct {
	Why       string
	IsAllowed bool
}

// The orders of a leaderboard.
const (
	TotalOrder    = "total"    // by the sum of the cases' scores
	RelativeOrder = "relative" // by the mean share of each case's best score
)

// ForTools returns the plain stdin/stdout problem for which p's checker, generator and validator are built.
func (p *Problem) ForTools() *Problem { return &Problem{Project: p.Project} }

// ForReference returns the problem for which p's reference is built when it makes answers. Nothing checks those.
func (p *Problem) ForReference() *Problem {
	unchecked := *p
	unchecked.CustomChecker = nil
	unchecked.Interactor = nil
	return &unchecked
}

// JurySources returns the sources of the problem's custom checker and interactor.
func (p *Problem) JurySources() []Source {
	var sources []Source
	for _, jury := range []*Jury{p.CustomChecker, p.Interactor} {
		if jury != nil {
			sources = append(sources, jury.Source)
		}
	}
	return sources
}

// Tools returns the sources of the problem's generators and validator. The reference is a solution, so it is not among them.
func (p *Problem) Tools() []Source {
	var tools []Source
	for _, tool := range append([]*Source{p.Generator, p.Validator}, p.CaseGenerators...) {
		if tool != nil {
			tools = append(tools, *tool)
		}
	}
	return tools
}

// A Jury is a program of the problem's own: a checker or an interactor.
type Jury struct {
	result.JuryInfo
	Source Source
	// AcceptsEmpty says that a checker is right to give an empty output full marks.
	AcceptsEmpty bool
}

// IsPlainName reports whether s is a file name without a folder, as the names in Files must be.
func IsPlainName(s string) bool {
	return s == path.Base(s) && s != "." && s != ".." && s != "/" && !strings.ContainsRune(s, 0)
}

// A Case is one input with its answer. For a class problem both hold values
// in the harness's wire format.
type Case struct {
	Name   string
	Origin string
	Input  Blob
	Answer Blob // nil if any output will do
	// Unanswered says that the Answer is nil because it is not known. The output is then shown, and neither passes nor fails.
	Unanswered bool
	// Args are for the program's command line.
	Args []string
	// CheckerArgs, unless nil, replace those of a custom checker or interactor.
	CheckerArgs []string
	Group       string
	// EmptyOutput tests a custom checker: the solution is not run, and is taken to have printed nothing.
	EmptyOutput bool
	// OutputFile, unless "", is a file of this machine that takes the output, unchecked.
	OutputFile string
}

// A Blob is content that is read only when it is needed.
type Blob interface {
	// Open fails, or its reader does, if the content no longer has the
	// digest that Digest reported.
	Open() (io.ReadCloser, error)
	Digest() (Digest, error)
}

// Bytes is a Blob in memory.
type Bytes []byte

// Open implements Blob.
func (b Bytes) Open() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(b)), nil }

// Digest implements Blob.
func (b Bytes) Digest() (Digest, error) { return sha256.Sum256(b), nil }

// Text is a Blob in a string.
type Text string

// Open implements Blob.
func (t Text) Open() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(string(t))), nil }

// Digest implements Blob.
func (t Text) Digest() (Digest, error) { return sha256.Sum256([]byte(t)), nil }

// A Digest is the SHA-256 of some content.
type Digest [32]byte

// Limits bound one run of a solution.
type Limits struct {
	Time      time.Duration // CPU
	Wall      time.Duration // 0 derives it from Time
	Memory    int64
	Stack     int64 // 0 lets it fill the Memory
	Output    int64
	Source    int64
	Processes int
	Compile   time.Duration
	Jury      time.Duration // for a checker or an interactor
}

// MostProcesses bounds Limits.Processes.
const MostProcesses = 128

// DefaultLimits apply where a manifest sets no limit.
var DefaultLimits = Limits{
	Time:      2 * time.Second,
	Memory:    256 * MB,
	Output:    64 * MB,
	Source:    MB,
	Processes: 1,
	Compile:   time.Minute,
	Jury:      10 * time.Second,
}

// Scaled multiplies the time limits by factor, and makes Wall explicit.
func (l Limits) Scaled(factor float64) Limits {
	scale := func(d time.Duration) time.Duration { return time.Duration(float64(d) * factor) }
	l.Time, l.Wall = scale(l.Time), scale(l.Wall)
	l.Compile = max(l.Compile, scale(l.Compile))
	l.Jury = max(l.Jury, scale(l.Jury))
	if l.Wall == 0 {
		l.Wall = 2*l.Time + time.Second
	}
	return l
}

// For returns the limits with a language's memory allowance added.
func (l Limits) For(language *Language) Limits {
	l.Memory += language.MemoryAllowance
	return l
}

// ForJury returns the limits of the checker or the interactor of a solution whose limits are l. A reference solution
// runs under them too. They keep Jury, since the reference's output may be checked as well.
func (l Limits) ForJury() Limits {
	return Limits{
		Time:      l.Jury,
		Wall:      l.Jury,
		Jury:      l.Jury,
		Memory:    2 * GB,
		Output:    64 * MB,
		Source:    16 * MB,
		Processes: 16,
		Compile:   max(l.Compile, time.Minute),
	}
}

// Content reads the whole of a blob.
func Content(blob Blob) ([]byte, error) {
	r, err := blob.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}

// A Folder puts files in a solution's working folder before each run, and takes files from there after it. It is no
// part of a stored result's key, and is not sent to workers, so only a local run that reuses nothing may have one.
type Folder interface {
	Fill(dir string) error
	// Collect must follow no link out of dir, since the solution may have made it.
	Collect(dir string) error
}
