package language

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/internal/text"
)

// Tests is how a language runs a test program.
//
// Unless it has Cases, the driver takes a secret from stdin before any of the solution runs, and leaves stdin empty. If the tests
// run to their end, it writes the secret to descriptor 3. If an assertion of theirs fails, it writes there
// FailureMark, the number of the line in the tests or 0, a newline, and what the language says of the failure.
// If they pass in a way that proves nothing, it writes a line for each cause: UnprovenMark, the number, whether it is only a doubt
// (true or false) and the cause, with spaces between.
// It exits with status 0 after any of these.
type Tests struct {
	// Unit joins the parts, and adds the driver.
	Unit func(s *Support, j Joined) Unit
	// Cases, unless nil, names each of the tests, in the order in which they run. Their driver is given a TestSession,
	// and reports with TestEvents. The Unit has a Tester, unless the kind shares the solution's process.
	Cases func(tests string) []string
	// Entry matches what the driver starts, and EntryName words it. They are "" if the tests are a script.
	Entry, EntryName string
	// MissingLibrary returns an error if a compilation failed because this machine lacks what the tests need. It may be nil.
	MissingLibrary func(tests, output string) error
	// FitWhole mends the parts if the tests were written to follow a prompt, but get a whole solution. It may be nil.
	FitWhole func(j *Joined, prompt string)
	// ReplaceLibraries stands in for what public data sets import, and few machines have. It may be nil.
	ReplaceLibraries func(j *Joined)
	// statement finds the statement on a line, if that may be more than the line.
	statement func(tests string, line int) string
}

// A TestSession is one run of a driver that has Cases.
type TestSession struct {
	First    int  // the case from which it runs
	IsScored bool // cases earn points
	Folder   string
	Wall     time.Duration
	Stem     string // the name of the solution's file, without the extension
	// ControlCases, unless 0, makes this a control run of so many cases that have passed.
	ControlCases int
	Control      string  // one of a TestEvent's Controls, which the driver finds in the file "control" beside its report
	UsualSeconds float64 // in a control run, the OwnSeconds of the run before it
	// HasReference says that a reference will excuse what the tests mean, so that the control run need not guess it.
	HasReference bool
}

// Arguments are those of the driver.
func (s TestSession) Arguments() []string {
	return []string{
		strconv.Itoa(s.First), strconv.FormatBool(s.IsScored), s.Folder, fmt.Sprint(s.Wall.Seconds()), s.Stem,
		strconv.Itoa(s.ControlCases), fmt.Sprint(s.UsualSeconds), strconv.FormatBool(s.HasReference),
	}
}

// A TestEvent is a line of JSON in the report of a driver that has Cases. The report is the file "report" in the tests'
// own working folder; or descriptor 3, where they share the solution's process. Every event but TestBegan and TestUnproven is the last.
type TestEvent struct {
	Event string
	Case  int
	Text  string
	Line  int // in the tests, if above 0
	// Excuses and IsDoubt are those of a check.Objection.
	Excuses []string
	IsDoubt bool
	// Doubt, unless "", says why a failure may come of the tests' having a process of their own.
	Doubt string
	// Controls are the control runs after which the passes so far count, in the driver's own words. Each may ask for more.
	Controls   []string
	OwnSeconds float64 // the CPU time of the tests' process so far
	// Seconds and Calls are what the solution has had so far.
	Seconds float64
	Calls   int
}

// The kinds of TestEvent.
const (
	TestBegan    = "began"   // the earlier cases have passed
	TestsEnded   = "ended"   // all have
	TestFailed   = "failed"  // an assertion has
	TestCrashed  = "crashed" // of an exception that the solution raised, or else that Text names
	TestTooSlow  = "slow"    // the solution passed its wall limit
	TestsRefused = "refused" // the tests cannot work in their own process
	TestsMissing = "missing" // they import the package in Text, which is not installed
	TestsBroken  = "broken"
	TestUnproven = "unproven" // a pass of Case would prove nothing, for the cause in Text
)

// HidingControl is the control run that hides the solution's changes. It also repeats the objections of the real run.
const HidingControl = "hiding"

// The marks that start a driver's report of anything but a pass.
const FailureMark, UnprovenMark = TestFailed + " ", TestUnproven + " "

// setMainAside renames a solution's own main, since the tests bring theirs. The keyword is the one before the name.
func setMainAside(j *Joined, keyword string) {
	j.Solution = text.LinePattern(`\b`+keyword+`\s+main\s*\(`).ReplaceAllString(j.Solution, keyword+" sample_main(")
}

// HasEntry reports whether tests have something that the driver can start.
func (t *Tests) HasEntry(tests string) bool { return text.LinePattern(t.Entry).MatchString(tests) }

// Statement returns the source at a line of the tests, on one line, or "".
func (t *Tests) Statement(tests string, line int) string {
	lines := strings.Split(tests, "\n")
	switch {
	case line < 1 || line > len(lines):
		return ""
	case t.statement == nil:
		return strings.TrimSuffix(strings.TrimSpace(lines[line-1]), ";")
	}
	lines = strings.Split(t.statement(tests, line), "\n")
	for i := range lines {
		lines[i] = strings.TrimSpace(lines[i])
	}
	return strings.Join(lines, " ")
}

// WithTests names the syntaxes in which a test program can be written.
func WithTests() []string {
	var names []string
	for _, support := range all {
		if support.Tests != nil {
			names = append(names, string(support.Syntax))
		}
	}
	slices.Sort(names)
	return names
}
