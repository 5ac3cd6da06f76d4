package cli

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/manifest"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/save"
	"github.com/gavel/gavel/judge/internal/text"
)

func (p target) canSave() error {
	if p.isBuiltin && inProject() {
		return errors.New("--save cannot add to a built-in problem inside another project; run it outside this one")
	}
	if p.Path != "" && filepath.Base(p.Path) != manifest.FileName {
		return fmt.Errorf("--save can add only to a manifest called %s; rename %s, or leave --save out", manifest.FileName, p.Path)
	}
	return nil
}

// save keeps a trial as a case of a problem, named with a prefix and a number.
func (a *app) save(c *cli.Context, p target, problem, prefix string, t *model.Trial) error {
	switch {
	case t.Invalid != "":
		return errors.New("the input is not saved, since it is not valid")
	case t.Fault != "":
		return errors.New("the input is not saved, since the reference failed on it")
	case t.Case.Answer == nil:
		return errors.New("the input is not saved, since nothing gave it an answer; give --answer, or a right solution with --reference")
	}
	request := save.Request{
		Project:   p.Project,
		Problem:   problem,
		Prefix:    prefix,
		Case:      t.Case,
		InputFile: c.String("input"),
		OnWait:    a.printWaiting,
	}
	saved, err := save.Case(c.Context, request)
	if err != nil {
		return fmt.Errorf("the input is not saved: %w", err)
	}
	shown := func(name string) string { return text.Inert(solutionPath(p, name)) }
	switch {
	case saved.Duplicate != "":
		fmt.Fprintf(a.stdout, "\nnot saved: case %s has this input already\n", text.Inert(saved.Duplicate))
		return nil
	case saved.Input == "":
		fmt.Fprintf(a.stdout, "\nits answer is saved as %s\n", shown(saved.Answer))
	default:
		fmt.Fprintf(a.stdout, "\nsaved as %s\n", shown(saved.Input))
	}
	if !t.Compared {
		fmt.Fprintf(a.stdout, "its answer is what %s gave; if that is wrong, correct %s\n", text.Inert(t.Solution), shown(saved.Answer))
	} else if t.HasEmptyAnswer() {
		fmt.Fprintf(a.stdout, "its answer is empty, since %s printed nothing; if that is wrong, correct %s\n",
			text.Inert(t.Reference), shown(saved.Answer))
	}
	return nil
}

func (a *app) printWaiting() {
	fmt.Fprintln(a.stderr, "gavel: waiting for another command that is writing into this project")
}
