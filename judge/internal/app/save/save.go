// Package save adds one case to a project: to its manifest's problem, to a built-in problem, or beside a loose file.
package save

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/input/archive"
	"github.com/gavel/gavel/judge/internal/input/importer"
	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/input/loose"
	"github.com/gavel/gavel/judge/internal/input/manifest"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/model"
)

// A Request is a case to keep.
type Request struct {
	Project loose.Target
	Problem string
	Trial   *model.Trial
	// Prefix begins the case's name, and a number ends it.
	Prefix string
	// InputFile is where the input came from, if that is a file.
	InputFile string
	// OnWait is called if another command keeps the project locked for long.
	OnWait func()
}

// Saved tells what was written, by paths in the project.
type Saved struct {
	// Input is "" if the input was on disk already. It equals Answer if one file holds both.
	Input, Answer string
	// Duplicate names the case that has this input, if nothing was written for that reason.
	Duplicate string
}

// Case writes the case, even if ctx has already ended: an interrupt ends a search, but what was found is still wanted.
func Case(ctx context.Context, r Request) (Saved, error) {
	switch {
	case r.Trial.Invalid != "":
		return Saved{}, errors.New("the input is not saved, since it is not valid")
	case r.Trial.Fault != "":
		return Saved{}, errors.New("the input is not saved, since the reference failed on it")
	case r.Trial.Case.Answer == nil:
		return Saved{}, errors.New("the input is not saved, since nothing gave it an answer; give --answer, or a right solution with --reference")
	case ctx.Err() != nil:
		ctx = context.WithoutCancel(ctx)
	}
	saved, err := write(ctx, r)
	if err != nil {
		return saved, fmt.Errorf("the input is not saved: %w", err)
	}
	return saved, nil
}

func write(ctx context.Context, r Request) (Saved, error) {
	current := r.Project.Project
	var locked *disk.Folder
	var err error
	if current.Path != "" {
		if locked, err = disk.Lock(ctx, current.Dir, r.OnWait); err != nil {
			return Saved{}, err
		}
		defer locked.Unlock()
		// Another command may have changed the manifest while this one was judging.
		if current, err = project.Open(current.Path); err != nil {
			return Saved{}, err
		}
	}
	listed, err := current.Problem(r.Problem)
	if err != nil {
		return Saved{}, err
	}
	problem, faults := listed.WithCases()
	if answer := lackingAnswer(r.Project, r.InputFile, faults); answer != "" {
		return Saved{Answer: answer}, addAnswer(r.Project, answer, r.Trial.Case)
	}
	if name, found := importer.WithInput(problem.Cases, r.Trial.Case.Input); found {
		return Saved{Duplicate: name}, nil
	}
	var files []draft.File
	switch {
	case locked == nil:
		files, err = addUnlistedCase(ctx, r, problem)
	case faults != nil:
		err = fmt.Errorf("the manifest is changed only while its cases can be read; mend this first:\n%w", faults)
	default:
		files, err = addListedCase(context.WithoutCancel(ctx), locked, problem, r.Prefix, r.Trial.Case)
	}
	if err != nil {
		return Saved{}, err
	}
	return Saved{Input: files[len(files)-1].Path, Answer: files[0].Path}, nil
}

// lackingAnswer returns the path where the answer belongs, if input is one of the problem's own files and has none.
func lackingAnswer(p loose.Target, input string, faults error) string {
	given, err := os.Stat(input)
	for _, fault := range model.Flatten(faults) {
		if fault, ok := errors.AsType[*model.Fault](fault); ok && err == nil && fault.Lacks != "" {
			if listed, err := os.Stat(disk.Dir(p.Dir).Path(fault.File)); err == nil && os.SameFile(given, listed) {
				return fault.Lacks
			}
		}
	}
	return ""
}

// addAnswer writes the answer of an input that is on disk already.
func addAnswer(p loose.Target, name string, c model.Case) error {
	answer, err := model.Content(c.Answer)
	if err != nil {
		return err
	}
	target := disk.Dir(p.Dir).Path(name)
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	return disk.Create(target, answer)
}

// addListedCase writes a new case of a problem in the project's manifest.
func addListedCase(ctx context.Context, locked *disk.Folder, problem *model.Problem, prefix string, c model.Case) ([]draft.File, error) {
	folder := manifest.SavedFolder(draft.SafeName(problem.Name))
	// A save that was killed may have written this case, but not yet listed its folder.
	written, _ := archive.Load(disk.Dir(locked.Path()), kind.CasesOf(problem.Kind), []archive.Source{{Paths: []string{folder}}})
	name, found := importer.WithInput(written, c.Input)
	if !found {
		name = importer.FreeName(filepath.Join(locked.Path(), folder), prefix, problem.Cases)
	}
	files, err := importer.CaseFiles(kind.CasesOf(problem.Kind), path.Join(folder, name), c)
	if err != nil {
		return nil, err
	}
	entry := draft.Cases{Path: folder, Origin: manifest.SavedOrigin}
	return files, importer.Keep(ctx, locked, problem.Name, len(problem.Cases), files, entry)
}

// addUnlistedCase writes a new case of a built-in problem or a loose file. With
// no project to lock, it locks the folder that the case goes into.
func addUnlistedCase(ctx context.Context, r Request, problem *model.Problem) ([]draft.File, error) {
	p := r.Project
	prefix := r.Prefix
	c := r.Trial.Case
	folder := manifest.SavedFolder(draft.SafeName(problem.Name))
	if p.IsMadeUp {
		folder, prefix = p.Found[0].SavingPlace(p.FS, prefix)
	}
	dir := disk.Dir(p.Dir).Path(folder)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	locked, err := disk.Lock(ctx, dir, r.OnWait)
	if err != nil {
		return nil, err
	}
	defer locked.Unlock()
	name := importer.FreeName(dir, prefix, problem.Cases)
	files, err := importer.CaseFiles(kind.CasesOf(problem.Kind), path.Join(folder, name), c)
	if err != nil {
		return nil, err
	}
	var added []disk.File
	for _, f := range files {
		added = append(added, disk.File{Path: path.Base(f.Path), Fill: disk.Bytes(f.Data)})
	}
	return files, locked.Add(context.WithoutCancel(ctx), added, nil)
}

// Check fails, before anything is run, if no case can be added to a project.
func Check(p loose.Target) error {
	if p.IsBuiltin && loose.InProject() {
		return errors.New("--save cannot add to a built-in problem inside another project; run it outside this one")
	}
	if p.Path != "" && filepath.Base(p.Path) != manifest.FileName {
		return fmt.Errorf("--save can add only to a manifest called %s; rename %s, or leave --save out", manifest.FileName, p.Path)
	}
	return nil
}
