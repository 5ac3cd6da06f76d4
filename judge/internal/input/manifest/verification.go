package manifest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/input/archive"
	"github.com/gavel/gavel/judge/internal/input/librarychecker"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/result"
)

// This file has the settings for a library's verification files, and makes the problems that those name.

func (p *parser) readVerification(fields map[string]*yaml.Node) {
	n := fields["library_checker"]
	for _, folder := range p.readPaths(n, "the clone") {
		if !disk.IsFolder(filepath.Join(folder, librarychecker.Common)) {
			p.failf(n, "%s has no folder %s; name the root of a clone of library-checker-problems", describe(n), librarychecker.Common)
		}
		p.LibraryChecker = folder
	}
	var missing string
	set(&p.reader, &missing, fields["missing_cases"], "missing_cases", oneOf("error", "skip"))
	if missing != "" {
		p.allowsNoCases = missing == "skip"
	}
}

// AddVerified adds a problem whose judge's limits are not known. Unless the settings have some, they are the most that judges give.
func (m *Manifest) AddVerified(name string, inputs []string) *Problem {
	p := m.AddProblem(name, inputs, nil, "")
	if !m.sets("limits.time") && !m.sets("limits.wall") {
		p.Limits.Time = time.Minute
	}
	if !m.sets("limits.memory") {
		p.Limits.Memory = model.GB
	}
	return p
}

func (m *Manifest) sets(key string) bool {
	return slices.ContainsFunc(m.Settings, func(s Setting) bool { return s.Key == key })
}

// AddStandalone adds a problem that a solution passes by ending well.
func (m *Manifest) AddStandalone(name string) *Problem {
	p := m.AddVerified(name, nil)
	p.sources = []archive.Source{{Given: []model.Case{{Name: "standalone", Input: model.Bytes(nil)}}}}
	return p
}

// AddWithoutCases adds a problem whose solutions are only built.
func (m *Manifest) AddWithoutCases(name, why string) *Problem {
	p := m.AddVerified(name, nil)
	if !m.allowsNoCases {
		why += ", or set `missing_cases: skip`"
	}
	p.NoCases = &model.NoCases{Why: why, IsAllowed: m.allowsNoCases}
	return p
}

// AddFromLibraryChecker adds the problem that Library Checker calls id.
func (m *Manifest) AddFromLibraryChecker(name, id string) (*Problem, error) {
	if m.LibraryChecker == "" {
		return m.AddWithoutCases(name, "its cases come from library-checker-problems; name a clone under `library_checker`"), nil
	}
	found, _ := fs.Glob(os.DirFS(m.LibraryChecker), path.Join("*", id, librarychecker.InfoFile))
	if len(found) != 1 {
		return m.AddWithoutCases(name, fmt.Sprintf("the clone has no single problem %s; check the name, update the clone", id)), nil
	}
	folder := filepath.Join(m.LibraryChecker, path.Dir(found[0]))
	read, err := librarychecker.Read(os.DirFS(folder), os.DirFS(filepath.Join(m.LibraryChecker, librarychecker.Common)), folder)
	if err != nil {
		return nil, err
	}
	own, _ := m.Languages.Named("cpp") // It is built in.
	cpp := language.ForLibraryChecker(own)
	cases, err := read.Cases(cpp)
	if err == nil && len(cases) == 0 {
		err = errors.New(folder + " lists no tests; restore its files")
	}
	if err != nil {
		return nil, err
	}
	p := m.AddProblem(name, nil, nil, "")
	madeFrom, _ := doublestar.Glob(os.DirFS(folder), "{*.{toml,json,cpp,h},gen/*,sol/*}")
	for i, file := range madeFrom {
		madeFrom[i] = filepath.Join(folder, file)
	}
	p.sources = []archive.Source{{Given: cases, GivenIn: madeFrom, Origin: "generated"}}
	p.Limits = read.Limits(p.Limits)
	if m.sets("limits.memory") {
		p.Limits.Memory = m.limits.Memory
	}
	// An input that has its published hash has passed the problem's verifier, so that is not built.
	p.Reference = read.Source(librarychecker.Reference, cpp)
	p.hasJury = true
	clearComparison(&p.Problem)
	p.CustomChecker = &model.Jury{Source: *read.Source(read.Checker, cpp)}
	p.CustomChecker.JuryInfo = result.JuryInfo{Name: read.Checker, Convention: result.Testlib}
	return p, model.Complete(&p.Problem)
}
