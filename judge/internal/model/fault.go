package model

import (
	"errors"
	"fmt"
	"strings"
)

// A Fault is a mistake in one of the user's files.
type Fault struct {
	File string
	Line int    // 0 if the whole file is meant
	Key  string // whose value is wrong, or ""
	Err  error
	// Lacks is the path of the missing answer, if File is an input without one.
	Lacks string
}

func (f *Fault) Error() string { return Place(f.File, f.Line) + ": " + f.Reason() }

func (f *Fault) Unwrap() error { return f.Err }

// Reason is the text without the file and the line.
func (f *Fault) Reason() string {
	if f.Key == "" {
		return f.Err.Error()
	}
	return f.Key + ": " + f.Err.Error()
}

// A CurableError keeps its cure apart from its cause, for callers to whom that cure does not apply.
type CurableError struct {
	Cause, Cure string
	// NeedsCommand says that only a user of the command line can follow the cure.
	NeedsCommand bool
}

func (e *CurableError) Error() string { return e.Cause + "; " + e.Cure }

// WithoutCure is the text of an error, without the cure of any CurableError that it ends in.
func WithoutCure(err error) string {
	if curable, ok := errors.AsType[*CurableError](err); ok {
		return strings.TrimSuffix(err.Error(), "; "+curable.Cure)
	}
	return err.Error()
}

// Place writes a position the way compilers do.
func Place(file string, line int) string {
	if line == 0 {
		return file
	}
	return fmt.Sprintf("%s:%d", file, line)
}

// Faultf makes a Fault. By convention the text is "cause; cure".
func Faultf(file string, line int, format string, args ...any) error {
	return &Fault{File: file, Line: line, Err: fmt.Errorf(format, args...)}
}

// A FieldError is a mistake in one field of some options. Its text does not name the
// field, since the command and the Go package call it by different names.
type FieldError struct {
	Field string
	Err   error
}

func (e *FieldError) Error() string { return e.Err.Error() }

func (e *FieldError) Unwrap() error { return e.Err }

// FieldErrorf makes a FieldError. By convention the text is "cause; cure".
func FieldErrorf(field, format string, args ...any) error {
	return &FieldError{Field: field, Err: fmt.Errorf(format, args...)}
}

// InField makes a FieldError of err, unless that is nil or already one.
func InField(field string, err error) error {
	if _, isField := err.(*FieldError); err == nil || isField {
		return err
	}
	return &FieldError{Field: field, Err: err}
}

// Flatten lists the errors that err joins, or else err itself.
func Flatten(err error) []error {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return []error{err}
	}
	var all []error
	for _, err := range joined.Unwrap() {
		all = append(all, Flatten(err)...)
	}
	return all
}
