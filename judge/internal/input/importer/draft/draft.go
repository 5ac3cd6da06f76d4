// Package draft is what a format's reader makes of a package: an ordinary
// problem, and the files that it needs, before anything is written.
package draft

import (
	"fmt"
	"io/fs"
	"slices"
	"time"
)

// A Problem becomes one entry of a manifest. Its paths are those of Files.
// Zero values are left out of the entry.
type Problem struct {
	Name      string
	Format    string // for people: "Polygon package"
	Given     string // the path that the user named
	Source    string // the absolute path of its folder or file, which tells it from others of its name
	Statement string
	Class     string // if it is not Name
	Signature string
	Limits    Limits
	Timing    *Timing // nil unless the time limit is left to be measured

	Checker              Checker
	Interactor           Program
	Validator, Reference string
	Passes               int
	InputFile            string
	OutputFile           string
	Grader               []string
	Objective            string // "max" or "min"
	Groups               []Group
	Cases                []Cases
	Solutions            []Solution

	// CasesOnly marks system tests: cases for a problem that may be in the
	// manifest already, or come from another of the imported paths.
	CasesOnly bool
	Files     []File
	// Unhonoured has a sentence for each thing that is left out, and changes no verdict or score.
	Unhonoured []string
	// Unresolved has a sentence, "cause; cure", for each thing that was not read and may change a verdict or a score.
	Unresolved []string
	// LeftOut, if set, says why the package cannot become a problem at all.
	LeftOut string
}

// Notef adds a sentence to Unhonoured, unless it is there.
func (p *Problem) Notef(format string, args ...any) {
	p.Unhonoured = withSentence(p.Unhonoured, fmt.Sprintf(format, args...))
}

// Unresolvedf adds a sentence to Unresolved, unless it is there.
func (p *Problem) Unresolvedf(format string, args ...any) {
	p.Unresolved = withSentence(p.Unresolved, fmt.Sprintf(format, args...))
}

func withSentence(all []string, sentence string) []string {
	if slices.Contains(all, sentence) {
		return all
	}
	return append(all, sentence)
}

// A Timing is a rule for the time limit: the least multiple of Resolution that is
// Multiplier times the slowest case of some solutions, or more.
type Timing struct {
	Multiplier float64
	Resolution time.Duration
}

// A File is to be written into the project.
type File struct {
	// Path is slash-separated and relative to the project, as in
	// cases/NAME/…, solutions/NAME/… or checkers/NAME/….
	Path string
	// Its content is Data; or, if FS is set, the file From in it.
	Data []byte
	FS   fs.FS
	From string
}

// Limits are a manifest's.
type Limits struct {
	Time, Compile          time.Duration
	Memory, Output, Source int64
	Checker                time.Duration
	Processes              int
}

// A Program is a checker or an interactor.
type Program struct {
	Convention string // "testlib", "icpc" or "cms"
	Path       string // a file or a folder
	Language   string
	Entry      string // in a folder
	Args       []string
	FullScore  float64
}

// Scripts is the language of a Program that is a folder with a script called
// build, or run, or both. The importer defines it in the manifest.
const Scripts = "build_and_run"

// A Checker is a Program, or else a built-in comparison.
type Checker struct {
	Program
	Compare                                         string
	IgnoreCase                                      bool
	ASCIICase                                       bool // narrows IgnoreCase to the letters A to Z
	IgnoreSpacing, IgnoreBlankLines                 bool
	Numeric                                         bool
	Tolerance, AbsoluteTolerance, RelativeTolerance float64
}

// Cases is one entry of a problem's list of cases.
type Cases struct {
	Path        string
	Origin      string
	CheckerArgs []string
	// IsForReference has the reference answer the inputs in Path.
	IsForReference bool
	// Generator, in place of Path, is run on each of the first Seeds numbers.
	Generator string
	Seeds     int
}

// A Group is a scored set of cases.
type Group struct {
	Name   string
	Cases  []string // globs of case names
	Points *float64
	Rule   string // "all", "sum" or "min"
	Needs  []string
}

// A Solution is a file or a folder, and what is expected of it.
type Solution struct {
	Path           string
	Language       string
	Entry          string // in a folder
	Expect, Permit []string
	Score          []float64 // one value, or the least and the most
	Timed          bool      // it counts for the problem's Timing
}
