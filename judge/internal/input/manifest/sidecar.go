package manifest

import (
	"cmp"
	"errors"
	"path"
	"slices"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/yamlfile"
)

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
