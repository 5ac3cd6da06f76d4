package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/importer"
	"github.com/gavel/gavel/judge/internal/importer/draft"
	"github.com/gavel/gavel/judge/internal/manifest"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/suite"
	"github.com/gavel/gavel/judge/internal/text"
)

func (p project) canSave() error {
	if around, _ := suite.Find(); p.isBuiltin && around != "" {
		return errors.New("--save cannot add to a built-in problem inside another project; run it outside this one")
	}
	if p.path != "" && filepath.Base(p.path) != manifest.FileName {
		return fmt.Errorf("--save can add only to a manifest called %s; rename %s, or leave --save out", manifest.FileName, p.path)
	}
	return nil
}

// save keeps a trial as a case, named with a prefix and a number.
func (a *app) save(c *cli.Context, p project, subject *suite.Subject, prefix string, t *model.Trial) error {
	switch {
	case t.Invalid != "":
		return errors.New("the input is not saved, since it is not valid")
	case t.Fault != "":
		return errors.New("the input is not saved, since the reference failed on it")
	case t.Case.Answer == nil:
		return errors.New("the input is not saved, since nothing gave it an answer; name a right solution with --reference")
	}
	problem, faults := subject.Listed.WithCases()
	lacking := p.lackingAnswer(c.String("input"), faults)
	if name, found := importer.WithInput(problem.Cases, t.Case.Input); found && lacking == "" {
		fmt.Fprintf(a.stdout, "\nnot saved: case %s has this input already\n", text.Inert(name))
		return nil
	}
	var files []draft.File
	var err error
	if lacking == "" {
		files, err = p.addCase(c.Context, problem, faults, prefix, t.Case)
	} else if files, err = importer.AnswerFile(lacking, t.Case); err == nil {
		err = p.writeNew(files)
	}
	if err != nil {
		return fmt.Errorf("the input is not saved: %w", err)
	}

	shown := func(f draft.File) string { return text.Inert(solutionPath(p, f.Path)) }
	if lacking == "" {
		fmt.Fprintf(a.stdout, "\nsaved as %s\n", shown(files[len(files)-1]))
	} else {
		fmt.Fprintf(a.stdout, "\nits answer is saved as %s\n", shown(files[0]))
	}
	if !t.Compared {
		fmt.Fprintf(a.stdout, "its answer is what %s gave; if that is wrong, correct %s\n", text.Inert(t.Solution), shown(files[0]))
	} else if t.HasEmptyAnswer() {
		fmt.Fprintf(a.stdout, "its answer is empty, since %s printed nothing; if that is wrong, correct %s\n", text.Inert(t.Reference), shown(files[0]))
	}
	return nil
}

// lackingAnswer is where the answer belongs, if input is one of the problem's own files and has none.
func (p project) lackingAnswer(input string, faults error) string {
	given, err := os.Stat(input)
	for _, fault := range flatten(faults) {
		if fault, ok := errors.AsType[*model.Fault](fault); ok && err == nil && fault.Lacks != "" {
			if listed, err := os.Stat(archive.Dir(p.Dir).Path(fault.File)); err == nil && os.SameFile(given, listed) {
				return fault.Lacks
			}
		}
	}
	return ""
}

// addCase writes a new case. faults are those of the cases that the problem has.
func (p project) addCase(ctx context.Context, problem *model.Problem, faults error, prefix string, c model.Case) ([]draft.File, error) {
	folder := manifest.SavedFolder(draft.SafeName(problem.Name))
	if p.Found != nil {
		folder, prefix = p.Found[0].SavingPlace(p.FS, prefix)
	}
	name := importer.FreeName(filepath.Join(p.Dir, folder), prefix, problem.Cases)
	files, err := importer.CaseFiles(problem.Signature, path.Join(folder, name), c)
	switch {
	case err != nil:
		return nil, err
	case p.path == "":
		return files, p.writeNew(files)
	case faults != nil:
		return nil, fmt.Errorf("the manifest is changed only while its cases can be read; mend this first:\n%w", faults)
	}
	// An interrupt ends the shrinking, but what was found is still wanted.
	return files, importer.Keep(context.WithoutCancel(ctx), p.Dir, problem.Name, len(problem.Cases), files, draft.Cases{Path: folder, Origin: manifest.SavedOrigin})
}

func (p project) writeNew(files []draft.File) error {
	for _, f := range files {
		name := archive.Dir(p.Dir).Path(f.Path)
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return err
		}
		if err := disk.Create(name, f.Data); err != nil {
			return err
		}
	}
	return nil
}
