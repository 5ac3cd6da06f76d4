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
	// An interrupt ends the shrinking, but what was found is still wanted.
	ctx := c.Context
	if ctx.Err() != nil {
		ctx = context.WithoutCancel(ctx)
	}
	listed := subject.Listed
	var locked *disk.Folder
	if p.path != "" {
		var err error
		locked, listed, err = a.lockProblem(ctx, p, listed.Name)
		if err != nil {
			return fmt.Errorf("the input is not saved: %w", err)
		}
		defer locked.Unlock()
	}
	problem, faults := listed.WithCases()
	lacking := p.lackingAnswer(c.String("input"), faults)
	if name, found := importer.WithInput(problem.Cases, t.Case.Input); found && lacking == "" {
		fmt.Fprintf(a.stdout, "\nnot saved: case %s has this input already\n", text.Inert(name))
		return nil
	}
	var files []draft.File
	var err error
	switch {
	case lacking != "":
		files, err = p.addAnswer(lacking, t.Case)
	case locked == nil:
		files, err = a.addUnlistedCase(ctx, p, problem, prefix, t.Case)
	case faults != nil:
		err = fmt.Errorf("the manifest is changed only while its cases can be read; mend this first:\n%w", faults)
	default:
		files, err = addListedCase(context.WithoutCancel(ctx), locked, problem, prefix, t.Case)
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

func (a *app) tellWaiting() {
	fmt.Fprintln(a.stderr, "gavel: waiting for another command that is writing into this project")
}

// lockProblem locks the project and reads a problem again, since another
// command may have changed the manifest while this one was judging.
func (a *app) lockProblem(ctx context.Context, p project, name string) (*disk.Folder, *manifest.Problem, error) {
	locked, err := disk.Lock(ctx, p.Dir, a.tellWaiting)
	if err != nil {
		return nil, nil, err
	}
	var problem *manifest.Problem
	current, err := suite.Open(p.path)
	if err == nil {
		problem, err = current.Problem(name)
	}
	if err != nil {
		locked.Unlock()
		return nil, nil, err
	}
	return locked, problem, nil
}

// addAnswer writes the answer of an input that is on disk already.
func (p project) addAnswer(name string, c model.Case) ([]draft.File, error) {
	files, err := importer.AnswerFile(name, c)
	if err != nil {
		return nil, err
	}
	target := archive.Dir(p.Dir).Path(name)
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return nil, err
	}
	return files, disk.Create(target, files[0].Data)
}

// addListedCase writes a new case of a problem in the project's manifest.
func addListedCase(ctx context.Context, locked *disk.Folder, problem *model.Problem, prefix string, c model.Case) ([]draft.File, error) {
	folder := manifest.SavedFolder(draft.SafeName(problem.Name))
	// A save that was killed may have written this case, but not yet listed its folder.
	written, _ := archive.Load(archive.Dir(locked.Path()), problem.Signature, []archive.Source{{Paths: []string{folder}}})
	name, found := importer.WithInput(written, c.Input)
	if !found {
		name = importer.FreeName(filepath.Join(locked.Path(), folder), prefix, problem.Cases)
	}
	files, err := importer.CaseFiles(problem.Signature, path.Join(folder, name), c)
	if err != nil {
		return nil, err
	}
	entry := draft.Cases{Path: folder, Origin: manifest.SavedOrigin}
	return files, importer.Keep(ctx, locked, problem.Name, len(problem.Cases), files, entry)
}

// addUnlistedCase writes a new case of a built-in problem or a loose file. With
// no project to lock, it locks the folder that the case goes into.
func (a *app) addUnlistedCase(ctx context.Context, p project, problem *model.Problem, prefix string, c model.Case) ([]draft.File, error) {
	folder := manifest.SavedFolder(draft.SafeName(problem.Name))
	if p.Found != nil {
		folder, prefix = p.Found[0].SavingPlace(p.FS, prefix)
	}
	dir := archive.Dir(p.Dir).Path(folder)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	locked, err := disk.Lock(ctx, dir, a.tellWaiting)
	if err != nil {
		return nil, err
	}
	defer locked.Unlock()
	name := importer.FreeName(dir, prefix, problem.Cases)
	files, err := importer.CaseFiles(problem.Signature, path.Join(folder, name), c)
	if err != nil {
		return nil, err
	}
	var added []disk.File
	for _, f := range files {
		added = append(added, disk.File{Path: path.Base(f.Path), Fill: disk.Bytes(f.Data)})
	}
	return files, locked.Add(context.WithoutCancel(ctx), added, nil)
}
