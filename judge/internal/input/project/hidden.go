package project

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/archive"
	"github.com/gavel/gavel/judge/internal/input/manifest"
	"github.com/gavel/gavel/judge/internal/model"
)

// hiddenFiles implements model.Hidden for a project's manifest, cases and solutions. Listing a problem's files means
// loading its cases, so that is done only for a problem that keeps some of them where a program could read.
type hiddenFiles struct {
	project *Project
	rivals  []model.Source

	surveying sync.Once
	named     []string // the real paths of the manifest and the solutions
	problems  []*manifest.Problem
	places    [][]string // for each problem, the real paths that hold its cases
	digest    model.Digest
}

func (h *hiddenFiles) survey() {
	projects := []*Project{h.project}
	// A manifest that lends its grants must not open its own answers with them.
	if path := h.project.settingsFrom; path != "" && !HasOnlySettings(path) {
		if lender, err := Open(path); err == nil {
			projects = append(projects, lender)
		}
	}
	var named []string
	sources := slices.Clone(h.rivals)
	for _, proj := range projects {
		if proj.Path != "" {
			path, _ := filepath.Abs(proj.Path)
			named = append(named, path)
		}
		sources = append(sources, proj.sources()...)
		h.problems = append(h.problems, proj.Problems...)
	}
	for _, source := range sources {
		if dir, onDisk := source.FS.(disk.Dir); onDisk {
			named = append(named, dir.Path(source.Path))
		}
	}
	h.named = disk.RealPaths(named)
	known := archive.Listings{}
	for _, p := range h.problems {
		h.places = append(h.places, p.CasePlaces(known))
	}
	h.digest = sha256.Sum256(fmt.Appendf(nil, "%q %q", h.named, h.places))
}

// Digest implements model.Hidden.
func (h *hiddenFiles) Digest() model.Digest {
	h.surveying.Do(h.survey)
	return h.digest
}

// Near implements model.Hidden.
func (h *hiddenFiles) Near(readable []string) []string {
	h.surveying.Do(h.survey)
	overlaps := func(place string) bool {
		return slices.ContainsFunc(readable, func(path string) bool { return disk.Contains(path, place) || disk.Contains(place, path) })
	}
	paths := slices.Clone(h.named)
	for i, places := range h.places {
		if slices.ContainsFunc(places, overlaps) {
			files, _ := h.problems[i].CaseFiles() // A fault in the cases is reported when they are judged.
			paths = append(paths, disk.RealPaths(files)...)
		}
	}
	return paths
}
