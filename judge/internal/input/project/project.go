// Package project turns a manifest, or a selection from it, into the
// problems and solutions that the engine judges. It runs nothing.
package project

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/input/manifest"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A Project is a manifest, and the place where it lies.
type Project struct {
	*manifest.Manifest
	// Dir is the absolute folder that solutions' names start from: the
	// manifest's, or the current one if the manifest is not on disk.
	Dir string
	// Path is the manifest's, or "" if that is not on disk.
	Path string
	// Refused lists the settings above that were left out, since another user could have planted them.
	Refused []string
	// IsMadeUp says that no manifest lists the problems: they were made up for some files.
	IsMadeUp bool
	// Folders lists those in which they were looked for.
	Folders []string
	// LeftOut holds the files that were passed over in making them up.
	LeftOut LeftOut
	// settingsFrom is the path of a manifest whose settings are in force, but whose problems were not read.
	settingsFrom string
	// isPersonal says that the user's own settings and variables apply, as they never do to a manifest's problems.
	isPersonal bool

	indexing sync.Once
	indexed  *problemIndex
}

// ManifestIn is path, or the manifest in it if it is a folder.
func ManifestIn(path string) string {
	if disk.IsFolder(path) {
		return filepath.Join(path, manifest.FileName)
	}
	return path
}

// Open reads the manifest at path, or the one in that folder.
func Open(path string) (*Project, error) {
	path = ManifestIn(path)
	parent, name := filepath.Split(path)
	dir, err := realDir(parent)
	if err != nil {
		return nil, model.Faultf(path, 0, "cannot read the manifest: %v", disk.Reason(err))
	}
	m, err := manifest.Load(disk.Dir(dir), name, path)
	if err != nil {
		return nil, err
	}
	return &Project{Manifest: m, Dir: dir, Path: path}, nil
}

// realDir resolves links before it resolves "..", as the system does.
func realDir(dir string) (string, error) {
	if !filepath.IsAbs(dir) {
		current, err := os.Getwd()
		if err != nil {
			return "", err
		}
		dir = current + "/" + dir
	}
	return filepath.EvalSymlinks(dir)
}

// Find looks for a manifest in the current folder and above it. It returns a
// relative path, or "" if there is none. It refuses one that another user could have planted.
func Find() (string, error) {
	dir, err := realDir("")
	if err != nil {
		return "", fmt.Errorf("the current folder cannot be used: %w", err)
	}
	for up := ""; ; up, dir = up+"../", filepath.Dir(dir) {
		// An unreadable manifest is returned too, so that one further up is not used by mistake.
		if _, err := os.Lstat(filepath.Join(dir, manifest.FileName)); err == nil {
			if err := RefusePlanted(up + manifest.FileName); err != nil {
				return "", err
			}
			return up + manifest.FileName, nil
		}
		if dir == filepath.Dir(dir) {
			return "", nil
		}
	}
}

// Lookup finds a problem by name, in any case of letters if that is unambiguous. It returns nil if there is none.
func (proj *Project) Lookup(name string) *manifest.Problem {
	alike := proj.index().byName[fold(name)]
	for _, p := range alike {
		if p.Name == name || len(alike) == 1 {
			return p
		}
	}
	return nil
}

// Problem is Lookup with an error that suggests a name.
func (proj *Project) Problem(name string) (*manifest.Problem, error) {
	if p := proj.Lookup(name); p != nil {
		return p, nil
	}
	return nil, fmt.Errorf("there is no problem %q; %s", name, text.Suggest(name, Names(proj.Problems)))
}

// Names lists the names of problems.
func Names(problems []*manifest.Problem) []string {
	names := make([]string, len(problems))
	for i, p := range problems {
		names[i] = p.Name
	}
	return names
}

// WithCases reads the cases of some problems, and reports all their faults.
func WithCases(problems []*manifest.Problem) ([]*model.Problem, error) {
	loaded := make([]*model.Problem, len(problems))
	faults := make([]error, len(problems))
	for i, p := range problems {
		loaded[i], faults[i] = p.ToRun()
	}
	return loaded, errors.Join(faults...)
}

// Lists reports whether the manifest has a solution of this name or path.
func (proj *Project) Lists(name string) bool {
	return len(proj.index().bySolution[name]) > 0
}

// sources lists the solutions, jury programs and references, which a solution must not include.
func (proj *Project) sources() []model.Source {
	var all []model.Source
	for _, p := range proj.Problems {
		all = append(all, sourcesOf(p.Solutions)...)
		all = append(all, p.JurySources()...)
		if p.Reference != nil {
			all = append(all, *p.Reference)
		}
	}
	return all
}

func sourcesOf(solutions []model.Solution) []model.Source {
	sources := make([]model.Source, len(solutions))
	for i, solution := range solutions {
		sources[i] = solution.Source
	}
	return sources
}

// Terms are what the engine needs to know of the project. No program may include
// one of the manifest's solutions, or one of rivals.
func (proj *Project) Terms(rivals ...model.Source) *model.Project {
	isSolution := build.AmongSources(func() []model.Source { return append(proj.sources(), rivals...) })
	return &model.Project{
		Dir: proj.Dir, Grants: proj.Grants, Include: proj.Include, UsesSearchVariables: proj.isPersonal, IsSolution: isSolution,
		Hidden: &hiddenFiles{project: proj, rivals: rivals},
	}
}
