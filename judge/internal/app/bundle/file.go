package bundle

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A file is a source or a header that has been read.
type file struct {
	lines []line
	// guard is the macro of an include guard that encloses all of it, or "". guardLine is the number of its #ifndef.
	guard     string
	guardLine int
	// onceMacro stands in for its #pragma once, which means nothing in a single file.
	onceMacro string
}

func readFile(path string, size int64) (*file, error) {
	if size > maxSize {
		return nil, fmt.Errorf("%s is larger than %s, which is too large to bundle", path, model.FormatSize(maxSize))
	}
	data, err := os.ReadFile(path)
	if err == nil {
		data, err = text.Decode(data)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, disk.Reason(err))
	}
	lines, err := splitLines(string(data))
	if err != nil {
		return nil, place{path, lines[len(lines)-1].number}.fault(err)
	}
	if err := checkConditionals(path, lines); err != nil {
		return nil, err
	}
	f := &file{lines: lines}
	f.guard, f.guardLine = findGuard(lines)
	return f, nil
}

func (l line) opensConditional() bool { return strings.HasPrefix(l.directive, "if") }

func (l line) opensBranch() bool {
	return l.directive == "else" || strings.HasPrefix(l.directive, "elif")
}

func (l line) closesBranch() bool { return l.opensBranch() || l.directive == "endif" }

func (l line) isPragmaOnce() bool { return l.directive == "pragma" && l.argument == "once" }

func (l line) isBlank() bool { return strings.TrimSpace(l.code) == "" }

// macro is the name that a #define or an #undef is about.
func (l line) macro() string {
	if end := strings.IndexAny(l.argument, " \t("); end >= 0 {
		return l.argument[:end]
	}
	return l.argument
}

// checkConditionals refuses what a compiler would, but might not once the files are joined.
func checkConditionals(path string, lines []line) error {
	var open []int
	for _, l := range lines {
		switch {
		case l.opensConditional():
			open = append(open, l.number)
		case len(open) == 0 && l.closesBranch():
			return place{path, l.number}.fault(fmt.Errorf("this #%s has no #if; remove it, or add one", l.directive))
		case l.directive == "endif":
			open = open[:len(open)-1]
		}
	}
	if len(open) > 0 {
		return place{path, open[len(open)-1]}.fault(errors.New("this conditional has no #endif; add one"))
	}
	return nil
}

const guardTest = `^(?:ifndef |if !\s*defined\b[\s(]*)(\w+)[\s)]*$`

// findGuard recognises a file that is all one conditional, which tests a macro and defines it at once.
func findGuard(lines []line) (macro string, number int) {
	lines = slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return l.isBlank() || l.isPragmaOnce() })
	if len(lines) < 3 {
		return "", 0
	}
	test := text.Pattern(guardTest).FindStringSubmatch(lines[0].directive + " " + lines[0].argument)
	if test == nil || lines[1].directive != "define" || lines[1].macro() != test[1] {
		return "", 0
	}
	depth := 0
	for _, l := range lines[:len(lines)-1] {
		if l.opensConditional() {
			depth++
		} else if l.directive == "endif" {
			depth--
		}
		guardHasElse := depth == 1 && l.opensBranch()
		if depth == 0 || guardHasElse {
			return "", 0
		}
	}
	return test[1], lines[0].number
}
