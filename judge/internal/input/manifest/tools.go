package manifest

import (
	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// readTools reads the programs that make and vet inputs and answers.
func (p *parser) readTools(problem *Problem, fields map[string]*yaml.Node) {
	p.readGenerator(problem, fields["generator"])
	problem.Validator = p.readProgram(fields["validator"], "the validator", p.Languages.CompleteTool)
	problem.hasReference = fields["reference"] != nil
	problem.Reference = p.readProgram(fields["reference"], "the reference", problem.Complete)
}

func (p *parser) readGenerator(problem *Problem, n *yaml.Node) {
	const what, ahc = "the generator", string(result.AHC)
	problem.hasGenerator = n != nil
	if n == nil || n.Kind != yaml.MappingNode || valueOf(n, ahc) == nil {
		problem.Generator = p.readProgram(n, what, p.Languages.CompleteTool)
		return
	}
	fields := p.fields(n, what, ahc, "language", "entry")
	problem.GeneratorConvention = result.AHC
	if fields[ahc] == nil {
		p.failf(n, "the generator has no path; write {ahc: FILE}")
		return
	}
	problem.Generator = p.readSource(fields[ahc], fields, what, p.Languages.CompleteTool)
}

// CompleteTool is Problem.Complete for a program that is no solution.
func (l *Languages) CompleteTool(s *model.Source) error { return l.identify(s, model.Kind{}) }

func (p *parser) readProgram(n *yaml.Node, what string, complete func(*model.Source) error) *model.Source {
	if n == nil {
		return nil
	}
	fields := map[string]*yaml.Node{"path": n}
	if before := len(p.faults); n.Kind == yaml.MappingNode {
		if fields = p.fields(n, what, "path", "language", "entry"); fields["path"] == nil {
			if len(p.faults) == before {
				p.failf(n, "%s has no path; add `path:`", what)
			}
			return nil
		}
	}
	return p.readSource(fields["path"], fields, what, complete)
}

// readSource reads one program, by its path and the language and entry among fields.
func (p *parser) readSource(where *yaml.Node, fields map[string]*yaml.Node, what string, complete func(*model.Source) error) *model.Source {
	source := &model.Source{FS: p.FS}
	before := len(p.faults)
	paths := p.expand(where, what)
	if len(paths) > 1 {
		p.failf(where, "%d files match, but %s is one program; name one, or their folder", len(paths), what)
	}
	set(&p.reader, &source.Language, fields["language"], "language", p.Languages.Named)
	set(&p.reader, &source.Entry, fields["entry"], "entry", parseText)
	if len(p.faults) > before || len(paths) == 0 {
		return nil
	}
	source.Name = text.Valid(paths[0])
	source.Path = paths[0]
	if err := complete(source); err != nil {
		p.failf(where, "%s %v", source.Name, err)
		return nil
	}
	return source
}
