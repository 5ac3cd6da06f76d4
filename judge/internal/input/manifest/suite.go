package manifest

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"time"

	"github.com/gavel/gavel/judge/internal/input/yamlfile"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/archive"
	"github.com/gavel/gavel/judge/internal/model"
)

// A Suite is the cases and the terms that another tool keeps for one solution.
type Suite struct {
	Files []string // that it was read from
	Cases []model.Case
	// Needs is "interactor" or "checker" if the problem cannot be judged without one.
	Needs string

	// globbed lists the absolute paths of the cases that the suite's file names.
	globbed []string

	// These are zero where the tool is silent.
	time    time.Duration
	memory  int64
	checker result.Checker
}

func (s *Suite) add(name string, input, answer model.Blob) {
	s.Cases = append(s.Cases, model.Case{Name: name, Input: input, Answer: answer, Unanswered: answer == nil})
}

// AddSuite gives a problem a suite's cases, and lays its terms over those of the settings.
func (p *Problem) AddSuite(s *Suite) {
	if len(s.Cases) > 0 {
		p.sources = append(p.sources, archive.Source{Given: s.Cases, GivenIn: s.Files, File: s.Files[0], IsLoose: true})
	}
	if s.time != 0 {
		p.Limits.Time = s.time
		p.Limits.Wall = 0
	}
	p.Limits.Memory = cmp.Or(s.memory, p.Limits.Memory)
	p.Checker = cmp.Or(s.checker, p.Checker)
}

// AddSuiteFile adds to Files the file of a suite that was found in dir, if that names other files.
func (m *Manifest) AddSuiteFile(dir disk.Dir, s *Suite) {
	if len(s.globbed) > 0 {
		m.addFile(dir.Path(s.Files[0]), s.Files[0]).noteRead(0, "", s.globbed)
	}
}

// AddUnanswered gives a problem inputs that have no answer, whatever lies beside them.
func (p *Problem) AddUnanswered(inputs []archive.Loose) {
	for _, input := range inputs {
		c := model.Case{Name: input.Name, Input: archive.File(p.fsys, input.Path), Unanswered: true}
		p.sources = append(p.sources, archive.Source{Given: []model.Case{c}, File: input.Path, IsLoose: true})
	}
}

// ToRun is WithCases for a run. A loose solution's inputs without an answer are then cases, and not faults.
func (p *Problem) ToRun() (*model.Problem, error) {
	lenient := *p
	lenient.sources = nil
	for _, source := range p.sources {
		source.KeepsUnanswered = source.IsLoose
		lenient.sources = append(lenient.sources, source)
	}
	return lenient.WithCases()
}

// ApplySidecar lays the terms in a file such as a.problem.yaml over those of a loose solution's problem.
// The file's paths start from its own folder.
func (m *Manifest) ApplySidecar(problem *Problem, dir disk.Dir, name string) error {
	root, err := yamlfile.Read(dir, name, name)
	if yamlfile.SaysEmpty(err) {
		return nil
	} else if err != nil {
		return err
	}
	own := *m
	own.FS = disk.Dir(dir.Path(path.Dir(name)))
	p := &parser{reader: reader{file: name}, Manifest: &own, origin: m.addFile(dir.Path(name), name)}
	fields := p.fields(root, "the problem", "title", "url", "limits", "checker", "interactor", "files", "unresolved")
	problem.Unresolved = p.readTexts(fields["unresolved"], "an entry of `unresolved`")
	var title string
	set(&p.reader, &title, fields["title"], "title", parseText)
	p.readLimits(&problem.Limits, fields["limits"])
	if fields["interactor"] != nil {
		problem.Checker = result.Checker{} // That of another tool's file no longer applies.
	}
	p.readChecker(problem, fields["checker"])
	p.readProcedure(problem, fields)
	if len(p.faults) == 0 {
		p.complete(problem, root)
	}
	if problem.hasJury {
		for i := range problem.sources {
			problem.sources[i].AnswerOptional = true
		}
	}
	if slices.ContainsFunc(m.Problems, func(other *Problem) bool { return other != problem && other.Name == title }) {
		title += " (" + name + ")"
	}
	problem.Name = cmp.Or(title, problem.Name)
	return cmp.Or(p.tooDeep, errors.Join(p.faults...))
}
