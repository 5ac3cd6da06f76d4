package model

import "github.com/gavel/gavel/judge/result"

// A Plan is what one run judges.
type Plan struct {
	// Problems hold only the cases and the solutions that were selected.
	Problems []*Problem
	// Selection, Sanitize, Warnings, Removed and Entrants go into the report.
	Selection result.Selection
	Sanitize  bool
	Warnings  []string
	Removed   []result.Removal
	Entrants  []result.Entrant
}

// A Project is what the programs of some problems have in common.
type Project struct {
	// Dir is the absolute folder that {project} stands for.
	Dir    string
	Grants Grants
	// Include lists the absolute folders in which headers and modules are looked for.
	Include []string
	// UsesSearchVariables adds the folders in the caller's variables, such as PYTHONPATH.
	UsesSearchVariables bool
	// IsSolution reports whether a file, named by its real path, belongs to a solution. Other solutions may not include
	// such a file. It is nil if no solutions are known.
	IsSolution func(path string) bool
	// Hidden, unless nil, knows the files that hold the project's answers and solutions.
	Hidden Hidden
}

// Hidden is a set of files and folders that no program may read, even inside a folder that is open to it.
type Hidden interface {
	// Digest identifies the set. It is asked for by every build.
	Digest() Digest
	// Near lists by their real paths at least those members that lie in the given real paths.
	Near(readable []string) []string
}

// SidecarSuffix ends the name of the file with the title and settings of a problem that has no manifest. The name
// starts with that of the solution, without its extension.
const SidecarSuffix = ".problem.yaml"

// Progress counts a run's work. A case that is repeated is several runs.
type Progress struct {
	Solutions, Built   int
	Runs, Done, Reused int // Done includes Reused
	// Generated of ToGenerate inputs and answers are ready. The other counts start once all are.
	ToGenerate, Generated int
}

// These events come after all cases are judged. Their numbers leave room for more public kinds.
const (
	Diagnosing   result.EventKind = iota + 100 // a solution's crash is being investigated
	Diagnosed                                  // Result has its Diagnosis
	Precompiling                               // a header is being prepared for later runs
)

// OutputMark is the file that marks a folder of a solution's kept outputs, which must never be taken for answers.
const OutputMark = ".gavel-outputs"
