package model

import "fmt"

// A Fault is a mistake in one of the user's files.
type Fault struct {
	File  string
	Line  int // 0 if the whole file is meant
	Cause string
	// Lacks is where the answer belongs, if the file is an input without one.
	Lacks string
}

func (f *Fault) Error() string { return Place(f.File, f.Line) + ": " + f.Cause }

// Place writes a position the way compilers do.
func Place(file string, line int) string {
	if line == 0 {
		return file
	}
	return fmt.Sprintf("%s:%d", file, line)
}

// Faultf makes a Fault. By convention the text is "cause; cure".
func Faultf(file string, line int, format string, args ...any) error {
	return &Fault{File: file, Line: line, Cause: fmt.Sprintf(format, args...)}
}
