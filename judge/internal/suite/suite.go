// Package suite joins the parts into the one judging path: it selects what to
// judge, sets up the cache and the sandbox, and gathers the report.
package suite

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/manifest"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A Suite is a manifest that is ready to be judged.
type Suite struct {
	*manifest.Manifest
	// Dir is the absolute folder that solutions' names start from: the
	// manifest's, or the current one if the manifest is not on disk.
	Dir string
	// Found is nil unless there is no manifest, and the problems were made up for some files.
	Found []Found

	indexing sync.Once
	indexed  *problemIndex
}

// ManifestIn is path, or the manifest in it if it is a folder.
func ManifestIn(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return filepath.Join(path, manifest.FileName)
	}
	return path
}

// Open reads the manifest at path, or the one in that folder.
func Open(path string) (*Suite, error) { return open(path, manifest.Load) }

func open(path string, load func(fsys fs.FS, name, shown string) (*manifest.Manifest, error)) (*Suite, error) {
	path = ManifestIn(path)
	parent, name := filepath.Split(path)
	dir, err := realDir(parent)
	if err != nil {
		return nil, model.Faultf(path, 0, "cannot read the manifest: %v", archive.Reason(err))
	}
	m, err := load(archive.Dir(dir), name, path)
	if err != nil {
		return nil, err
	}
	return &Suite{Manifest: m, Dir: dir}, nil
}

// OpenFS reads the manifest at the root of fsys.
func OpenFS(fsys fs.FS) (*Suite, error) {
	dir, err := realDir("")
	if err != nil {
		return nil, fmt.Errorf("the current folder cannot be used: %w", err)
	}
	m, err := manifest.Load(fsys, manifest.FileName, manifest.FileName)
	if err != nil {
		return nil, err
	}
	return &Suite{Manifest: m, Dir: dir}, nil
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
// relative path, or "" if there is none.
func Find() (string, error) {
	dir, err := realDir("")
	if err != nil {
		return "", fmt.Errorf("the current folder cannot be used: %w", err)
	}
	for up := ""; ; up, dir = up+"../", filepath.Dir(dir) {
		// Even one that cannot be read must not be passed over for another.
		if _, err := os.Lstat(filepath.Join(dir, manifest.FileName)); err == nil {
			return up + manifest.FileName, nil
		}
		if dir == filepath.Dir(dir) {
			return "", nil
		}
	}
}

// Lookup finds a problem by name, in any case of letters if that is unambiguous. It returns nil if there is none.
func (s *Suite) Lookup(name string) *manifest.Problem {
	alike := s.index().byName[fold(name)]
	for _, p := range alike {
		if p.Name == name || len(alike) == 1 {
			return p
		}
	}
	return nil
}

// Problem is Lookup with an error that suggests a name.
func (s *Suite) Problem(name string) (*manifest.Problem, error) {
	if p := s.Lookup(name); p != nil {
		return p, nil
	}
	return nil, fmt.Errorf("there is no problem %q; %s", name, text.Suggest(name, Names(s.Problems)))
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
	loaded, faults := make([]*model.Problem, len(problems)), make([]error, len(problems))
	for i, p := range problems {
		loaded[i], faults[i] = p.WithCases()
	}
	return loaded, errors.Join(faults...)
}

// Lists reports whether the manifest has a solution of this name.
func (s *Suite) Lists(name string) bool {
	return len(s.index().bySolution[name]) > 0
}

func (s *Suite) solutions() []model.Solution {
	var all []model.Solution
	for _, p := range s.Problems {
		all = append(append(all, p.Solutions...), p.JurySources()...)
		if p.Reference != nil {
			all = append(all, *p.Reference)
		}
	}
	return all
}
