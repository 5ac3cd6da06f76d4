package manifest

import (
	"io/fs"
	"path"
	"slices"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/archive"
	"github.com/gavel/gavel/judge/internal/model"
)

// Empty is the manifest of a folder that has none.
func Empty(fsys fs.FS) *Manifest {
	return &Manifest{FS: fsys, Languages: builtinLanguages(), limits: model.DefaultLimits}
}

// AddProblem adds a stdin/stdout problem with the manifest's limits. Its cases are
// named from the folder base.
func (m *Manifest) AddProblem(name string, inputs, answers []string, base string) *Problem {
	p := m.newProblem(name, m.limits)
	if len(inputs) > 0 {
		p.sources = []archive.Source{{Paths: inputs, Answers: answers, Base: base, File: base, IsLoose: true}}
	}
	m.Problems = append(m.Problems, p)
	return p
}

// GraderFiles lists the files that are built with the problem's solutions, in any language.
func (p *Problem) GraderFiles() []string { return p.grader }

// JoinedFiles lists the files of the problem's prefix and tests.
func (p *Problem) JoinedFiles() []string {
	return slices.DeleteFunc([]string{p.Kind.PrefixName, p.Kind.TestsName}, func(name string) bool { return name == "" })
}

// SavedOrigin is the origin of the cases in SavedFolder.
const SavedOrigin = "saved"

// SavedFolder is where the cases that a user saves for a problem go.
func SavedFolder(safeName string) string { return path.Join("cases", safeName, "saved") }

// AddSaved gives built-in problems the cases that were saved for them in a folder.
func (m *Manifest) AddSaved(dir disk.Dir) {
	for _, p := range m.Problems {
		if entries, _ := fs.ReadDir(dir, SavedFolder(p.Name)); len(entries) > 0 {
			p.savedIn = dir
		}
	}
}

func (p *Problem) savedSources() []archive.Source {
	if p.savedIn == "" {
		return nil
	}
	return []archive.Source{{Paths: []string{SavedFolder(p.Name)}, Origin: SavedOrigin, File: SavedFolder(p.Name)}}
}

// CaseFiles lists the files on disk that the problem's cases, prefix and tests are read from.
func (p *Problem) CaseFiles() ([]string, error) {
	loaded, err := p.ToRun()
	dir, onDisk := p.fsys.(disk.Dir)
	sources := p.sources
	if !onDisk {
		dir = p.savedIn
		sources = p.savedSources()
		loaded.Cases = slices.DeleteFunc(loaded.Cases, func(c model.Case) bool { return c.Origin != SavedOrigin })
	}
	files := archive.Files(dir, sources, loaded.Cases)
	if onDisk {
		files = append(files, p.JoinedFiles()...)
	}
	for i, name := range files {
		files[i] = dir.Path(name)
	}
	return files, err
}

// CasePlaces lists real paths that between them hold all of CaseFiles, and perhaps more. It reads no case.
func (p *Problem) CasePlaces(known archive.Listings) []string {
	dir, onDisk := p.fsys.(disk.Dir)
	if !onDisk {
		return archive.Places(p.savedIn, p.savedSources(), known)
	}
	return archive.Places(dir, append(slices.Clone(p.sources), archive.Source{GivenIn: p.JoinedFiles()}), known)
}
