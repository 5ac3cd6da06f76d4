package result

// Detail is the evidence for a failed case. Long text is clipped.
type Detail struct {
	// Input has a field for each argument of a class problem, or one for a program's whole input.
	Input []Field `json:"input"`
	// Expected is the value that a class problem's method should have returned.
	Expected string `json:"expected,omitempty"`
	// Got is the value that it did return.
	Got string `json:"got,omitempty"`
	// Diff holds the lines around the first difference in a program's output.
	Diff []DiffLine `json:"diff,omitempty"`
	// Transcript has an interaction's lines: the solution's after "> ", and the interactor's after "< ".
	Transcript string `json:"transcript,omitempty"`
	// Output is the beginning of the output that a custom checker refused, or that has no answer to compare with.
	Output string `json:"output,omitempty"`
	// Stderr is what the solution wrote to stderr. For a class problem it includes stdout.
	Stderr string `json:"stderr,omitempty"`
	// Crash replaces the trace that a runtime or a sanitizer printed at the end of Stderr.
	Crash *Crash `json:"crash,omitempty"`
}

// A Field is one argument of a class problem, or a program's whole input.
type Field struct {
	// Name labels the value. For an argument, it is the parameter's name.
	Name string `json:"name"`
	// Value is the argument or the input, as text.
	Value string `json:"value"`
}

// A DiffLine is a line of the answer, of the output, or of both.
type DiffLine struct {
	// Side is SideExpected, SideGot or SideBoth.
	Side string `json:"side"`
	// Line is the line's number: in the answer for SideExpected, and otherwise in the output.
	Line int `json:"line"`
	// Text is the line's content.
	Text string `json:"text"`
}

// The sides of a DiffLine.
const (
	SideExpected = "expected" // a line of the answer
	SideGot      = "got"      // a line of the output
	SideBoth     = "both"     // a line on which they agree
)

// A Crash is what a runtime or a sanitizer reported about a failure.
type Crash struct {
	// Cause says what went wrong, such as an exception and its message.
	Cause string `json:"cause"`
	// Frames are the stack frames in the solution's own files, innermost first.
	Frames []Frame `json:"frames,omitempty"`
	// Earlier describes errors that were reported before, and that did not end the program.
	Earlier []string `json:"earlier,omitempty"`
}

// A Frame is a stack frame in one of the solution's files.
type Frame struct {
	// File is the name of the source file.
	File string `json:"file"`
	// Line is the line's number, from 1.
	Line int `json:"line"`
	// Source is the text of that line.
	Source string `json:"source"`
}

// A Diagnosis explains a verdict of RE or MLE. It never changes the verdict.
type Diagnosis struct {
	// Case names the case that was investigated.
	Case string `json:"case"`
	// Crash is what was found, or nil.
	Crash *Crash `json:"crash,omitempty"`
	// Note says why nothing was found, or qualifies Crash.
	Note string `json:"note,omitempty"`
	// Debug is a command that runs the case under a debugger.
	Debug string `json:"debug,omitempty"`
}
