package project

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/input/manifest"
)

// noteUnlisted names the sources that lie beside some problems' solutions, and
// that the manifest has no use for. They would go unjudged in silence.
func (proj *Project) noteUnlisted(problems []*manifest.Problem) []string {
	dir, onDisk := proj.FS.(disk.Dir)
	// Without a manifest, the user has named all that is to be judged.
	if !onDisk || proj.IsMadeUp {
		return nil
	}
	folders := map[string]bool{}
	for _, p := range problems {
		for _, solution := range p.Solutions {
			folders[path.Dir(solution.Path)] = true
		}
	}
	var unlisted []string
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		entries, _ := fs.ReadDir(dir, folder)
		for _, entry := range entries {
			name := path.Join(folder, entry.Name())
			if strings.HasPrefix(entry.Name(), ".") || proj.Lists(name) {
				continue
			}
			isProgram := proj.Languages.OfFile(name) != nil
			if entry.IsDir() {
				isProgram = proj.isOneProgram(dir.Path(name))
			}
			if isProgram {
				unlisted = append(unlisted, name)
			}
		}
	}
	if len(unlisted) > 0 {
		used := proj.usedPaths()
		unlisted = slices.DeleteFunc(unlisted, func(name string) bool { return used[name] })
	}
	if len(unlisted) == 0 {
		return nil
	}
	return []string{noteLeftOut(unlisted, "beside listed solutions, but no entry under `solutions` matches; list each, or move it")}
}

// usedPaths holds the files of all the manifest's programs, with what they include, and the folders above them.
func (proj *Project) usedPaths() map[string]bool {
	used := map[string]bool{}
	mark := func(names []string) {
		for _, name := range names {
			for ; !used[name]; name = path.Dir(name) {
				used[name] = true
			}
		}
	}
	programs := proj.sources()
	for _, p := range proj.Problems {
		programs = append(programs, p.Tools()...)
		mark(p.GraderFiles())
		mark(p.JoinedFiles())
	}
	builder := build.Builder{Project: proj.Terms()}
	for i := range programs {
		// A program that cannot be read is reported when it is built.
		names, _, _ := builder.Files(&programs[i])
		mark(names)
	}
	return used
}

// Dependencies lists the files on disk, but for the manifest, that a run would read.
// With an error, it still lists those that it knows of.
func (proj *Project) Dependencies(ctx context.Context, sel Selection) ([]string, error) {
	chosen, err := proj.choose(ctx, &sel)
	terms := sel.termsFor(proj.Terms())
	var files []string
	for _, p := range chosen.problems {
		cases, casesErr := p.CaseFiles()
		err = errors.Join(err, casesErr)
		programs := slices.Concat(p.JurySources(), p.Tools(), sourcesOf(chosen.solutions[p]))
		if p.Reference != nil {
			programs = append(programs, *p.Reference)
		}
		files = slices.Concat(files, cases, dependencies(terms, programs))
	}
	return files, err
}

// TrialDependencies is Dependencies for a problem that SelectOne has given.
func TrialDependencies(p *model.Problem) []string {
	programs := slices.Concat(p.JurySources(), p.Tools(), sourcesOf(p.Solutions))
	if p.Reference != nil {
		programs = append(programs, *p.Reference)
	}
	return dependencies(p.Project, programs)
}

func dependencies(terms *model.Project, programs []model.Source) []string {
	builder := build.Builder{Project: terms}
	var files []string
	for i := range programs {
		files = append(files, builder.Dependencies(&programs[i])...)
	}
	return files
}
