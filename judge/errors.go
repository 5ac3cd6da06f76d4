package judge

import (
	"errors"

	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/model"
)

// ErrClosed is the error of a call on an [Engine] that has been closed, or is closed meanwhile.
var ErrClosed = errors.New("the engine is closed")

// A FieldError says that a field of an argument has a value that cannot be used.
type FieldError struct {
	Field  string // such as "Problem.Cases[2].Input"
	Reason string

	cause error
}

func (e *FieldError) Error() string { return e.Field + ": " + e.Reason }

// Unwrap returns the error behind this one, such as fs.ErrNotExist, if there is one.
func (e *FieldError) Unwrap() error { return e.cause }

// A FileError is a mistake in a manifest, or in a file that it names.
type FileError struct {
	File   string
	Line   int // 0 if the whole file is meant
	Reason string
}

func (e *FileError) Error() string { return model.Place(e.File, e.Line) + ": " + e.Reason }

// A ToolchainError says that a compiler or a runtime is not installed, or does not work.
type ToolchainError struct {
	Program string // such as "g++"
	Reason  string // such as "is not installed"
}

func (e *ToolchainError) Error() string { return e.Program + " " + e.Reason }

// publicError gives each of some joined errors its public type. prefix goes before the names of fields.
func publicError(prefix string, err error) error {
	var all []error
	for _, one := range model.Flatten(err) {
		if missing, ok := errors.AsType[*build.MissingError](one); ok {
			one = &ToolchainError{missing.Program, missing.Reason}
		} else if field, ok := errors.AsType[*model.FieldError](one); ok {
			one = &FieldError{Field: prefix + field.Field, Reason: withoutCommandAdvice(field), cause: field.Err}
		} else if fault, ok := errors.AsType[*model.Fault](one); ok {
			one = &FileError{fault.File, fault.Line, fault.Reason()}
		}
		all = append(all, one)
	}
	if len(all) == 1 {
		return all[0]
	}
	return errors.Join(all...)
}

// withoutCommandAdvice is the text of an error, without a cure that needs the command line.
func withoutCommandAdvice(err error) string {
	if curable, ok := errors.AsType[*model.CurableError](err); ok && curable.NeedsCommand {
		return model.WithoutCure(err)
	}
	return err.Error()
}
