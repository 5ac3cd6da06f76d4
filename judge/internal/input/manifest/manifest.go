// Package manifest reads judge.yaml strictly, and reports all its faults at once.
package manifest

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strconv"

	"github.com/gavel/gavel/judge/result"

	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/input/archive"
	"github.com/gavel/gavel/judge/internal/input/yamlfile"
	"github.com/gavel/gavel/judge/internal/model"
)

// FileName is what a manifest is called.
const FileName = "judge.yaml"

// A Manifest is a project's problems, without their cases.
type Manifest struct {
	FS        fs.FS // the manifest's folder
	Problems  []*Problem
	Languages *Languages
	Grants    model.Grants
	// Include lists the absolute folders in which headers and modules are looked for.
	Include []string
	// LibraryChecker is the absolute folder of a clone of library-checker-problems, or "".
	LibraryChecker string
	// Removed lists what was removed on purpose, for a comparison with a baseline.
	Removed []result.Removal
	// Settings lists the top-level values in force.
	Settings []Setting
	// Files lists the files on disk that all this was read from, weakest first.
	Files     []*File
	limits    model.Limits // of a problem that sets none
	templates []template
	optional  bool // a missing toolchain skips a solution
	// allowsNoCases has a verification file skipped if its cases are not to be had.
	allowsNoCases bool
}

// Processes is the limit on processes for a problem that sets none.
func (m *Manifest) Processes() int { return m.limits.Processes }

// A Problem knows where its cases are, and reads them when asked.
type Problem struct {
	model.Problem
	fsys      fs.FS
	sources   []archive.Source
	languages *Languages
	grader    []string
	members   []membership
	savedIn   disk.Dir         // for a built-in problem
	unseeded  map[string]int64 // how many generated entries of each name have no seeds
	// These are set even for a program that could not be read.
	hasJury, hasGenerator, hasReference bool
}

// WithCases returns the problem with its cases.
func (p *Problem) WithCases() (*model.Problem, error) {
	loaded := p.Problem
	if p.Kind.Name == model.TestKind {
		loaded.Cases = kind.TestCases(p.Kind)
		return &loaded, p.assignGroups(&loaded)
	}
	var err error
	loaded.Cases, err = archive.Load(p.fsys, kind.CasesOf(p.Kind), p.sources)
	if err == nil && p.savedIn != "" {
		var saved []model.Case
		saved, err = archive.Load(p.savedIn, kind.CasesOf(p.Kind), p.savedSources())
		loaded.Cases = append(loaded.Cases, saved...)
	}
	if err == nil && len(p.sources) > 0 {
		err = p.assignGroups(&loaded)
	}
	return &loaded, err
}

type parser struct {
	reader
	*Manifest
	origin     *File // nil if what is read is not on disk
	isPersonal bool
	generated  int64 // cases so far
}

// Load reads the manifest called name in fsys, which messages call shown. The settings are laid over its own.
func Load(fsys fs.FS, name, shown string, settings ...SettingsFile) (*Manifest, error) {
	root, err := yamlfile.Read(fsys, name, shown)
	if err != nil {
		return nil, err
	}
	p := &parser{reader: reader{file: shown}, Manifest: Empty(fsys)}
	if dir, onDisk := fsys.(disk.Dir); onDisk {
		p.origin = p.addFile(dir.Path(name), shown)
	}
	fields := p.readSettings(root)
	if _, onDisk := fsys.(disk.Dir); !onDisk {
		p.Settings = nil // They are not in a file that a user could open.
	}
	if err := p.ApplySettings(settings); err != nil {
		return nil, err
	}
	p.readProblems(root, fields["problems"])
	p.readRemoved(fields["removed"])
	if p.tooDeep != nil {
		return nil, p.tooDeep
	}
	if len(p.faults) == 0 {
		return p.Manifest, nil
	}
	// The manifest is already invalid, so load the cases too and report all the errors at once.
	faults := p.faults
	for _, problem := range p.Problems {
		if _, err := problem.WithCases(); err != nil {
			faults = append(faults, err.(interface{ Unwrap() []error }).Unwrap()...)
		}
	}
	place := func(err error) (otherFile, line int) {
		if fault, ok := errors.AsType[*model.Fault](err); ok && fault.File == shown {
			return 0, fault.Line
		}
		return 1, 0
	}
	slices.SortStableFunc(faults, func(a, b error) int {
		aFile, aLine := place(a)
		bFile, bLine := place(b)
		return cmp.Or(aFile-bFile, aLine-bLine)
	})
	return nil, errors.Join(slices.CompactFunc(faults, func(a, b error) bool { return a.Error() == b.Error() })...)
}

func (p *parser) readProblems(root, problems *yaml.Node) {
	if isEmpty(problems) {
		if len(p.faults) == 0 {
			p.failf(cmp.Or(problems, root), "there are no problems; list them by name under `problems:`, or name a file to judge: gavel run FILE")
		}
		return
	}
	for _, entry := range p.pairs(problems, "problems") {
		p.readProblem(entry.key, entry.value)
	}
}

func (p *parser) readLimits(limits *model.Limits, n *yaml.Node) {
	if n == nil {
		return
	}
	fields := p.fields(n, "limits", "time", "wall", "memory", "output", "source", "processes", "compile_time", "checker_time")
	set(&p.reader, &limits.Time, fields["time"], "time", model.ParseDuration)
	set(&p.reader, &limits.Wall, fields["wall"], "wall", model.ParseDuration)
	set(&p.reader, &limits.Compile, fields["compile_time"], "compile_time", model.ParseDuration)
	set(&p.reader, &limits.Jury, fields["checker_time"], "checker_time", model.ParseDuration)
	set(&p.reader, &limits.Memory, fields["memory"], "memory", model.ParseMemory)
	set(&p.reader, &limits.Output, fields["output"], "output", model.ParseSize)
	set(&p.reader, &limits.Source, fields["source"], "source", model.ParseSize)
	set(&p.reader, &limits.Processes, fields["processes"], "processes", func(s string) (int, error) {
		count, _ := strconv.Atoi(s)
		return count, model.CheckProcesses(count)
	})
}

// readRemoved reads what was removed on purpose. The names are those of a baseline, so they cannot be checked here.
func (p *parser) readRemoved(n *yaml.Node) {
	for _, item := range p.items(n) {
		fields := p.fields(item, "an entry of `removed`", "problem", "solution", "case", "reason")
		var removal result.Removal
		set(&p.reader, &removal.Problem, fields["problem"], "problem", parseRemovedName)
		set(&p.reader, &removal.Solution, fields["solution"], "solution", parseRemovedName)
		set(&p.reader, &removal.Case, fields["case"], "case", parseRemovedName)
		set(&p.reader, &removal.Reason, fields["reason"], "reason", parseText)
		switch {
		case item.Kind != yaml.MappingNode: // fields has reported it
		case fields["problem"] == nil:
			p.failf(item, "this entry of `removed` names no problem; write it like {problem: Sum, solution: old.cpp}")
		case fields["solution"] != nil && fields["case"] != nil:
			p.failf(item, "this entry of `removed` names both a solution and a case; write an entry for each")
		}
		p.Removed = append(p.Removed, removal)
	}
}

func parseRemovedName(s string) (string, error) {
	if s == "" {
		return "", errors.New("it is empty; name what was removed")
	}
	return s, nil
}
