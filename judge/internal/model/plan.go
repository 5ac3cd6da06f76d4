package model

// A Plan is what one run judges.
type Plan struct {
	// Problems hold only the cases and the solutions that were selected.
	Problems []*Problem
	// Selection, Sanitize and Warnings go into the report.
	Selection Selection
	Sanitize  bool
	Warnings  []string
}

// A Project is what the programs of some problems have in common.
type Project struct {
	// Dir is the absolute folder that {project} stands for.
	Dir    string
	Grants Grants
	// IsSolution reports whether a file, named by its real path, belongs to a solution.
	// No other may include it. It is nil if no solutions are known.
	IsSolution func(path string) bool
}
