package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gavel/gavel/judge/internal/input/loose"
	"github.com/gavel/gavel/judge/internal/output/report"
	"github.com/gavel/gavel/judge/internal/text"
)

// printGuesses says which files were given a built-in problem by their names alone.
func printGuesses(out report.Screen, p loose.Target) {
	for _, file := range p.Guessed {
		out.Wrap(report.Caution("note: "), report.Plain(
			"%s has no cases beside it, so by its name or folder it is taken for the built-in class "+
				"problem %s; if it reads stdin, add %s.in and %[3]s.ans",
			file, p.Guess(file).Name, strings.TrimSuffix(file, filepath.Ext(file))))
	}
}

const noCases = `no judge.yaml lists a problem here, and there is no case for %s beside it or in tests/, test/ or samples/%s
  %s.in with %[3]s.ans   would be one
  gavel run %[4]s --input FILE   runs it on an input without an answer
  gavel run %[4]s --play         lets you answer it, if it is interactive
  gavel run PROBLEM %[4]s        judges it on a built-in problem; gavel list names them`

// printFoundCases says which cases each loose file has. One that has none is an error.
func printFoundCases(out report.Screen, p loose.Target) error {
	printGuesses(out, p)
	var faults []error
	for _, f := range p.Found {
		if f.Marks != nil {
			continue // The name of its problem says where its cases come from.
		}
		for _, w := range f.Written {
			out.Wrap(report.Caution("note: "), report.Plain(
				"%s names %s and may have written it, so that is not taken for an answer; if it is one, copy it to %s",
				p.PathTo(w.By), p.PathTo(w.Answer), p.PathTo(w.Safe)))
		}
		if len(f.Paths()) == 0 {
			others := ""
			if len(f.Others) > 0 {
				others = fmt.Sprintf(" (not named for it: %s)", text.List("", f.Others))
			}
			if f.Suite != nil {
				others += ", nor in " + f.Suite.Files[0]
			}
			stem := p.PathTo(strings.TrimSuffix(f.File, filepath.Ext(f.File)))
			faults = append(faults, fmt.Errorf(noCases, f.Given, others, stem, text.ShellWord(f.Given)))
			continue
		}
		out.Wrap(report.Plain(""), report.Dim(fmt.Sprintf("found for %s: %s", f.File, text.List("", f.Paths()))))
		if len(f.Others) > 0 {
			out.Wrap(report.Caution("note: "), report.Plain("left out, as not named for it: %s", text.List("", f.Others)))
		}
		for _, name := range f.Scratch {
			if f.HasCases() {
				out.Wrap(report.Caution("note: "), report.Plain("%s has no answer, so it is not judged; --input runs it", name))
			}
		}
	}
	return errors.Join(faults...)
}
