package manifest

import (
	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/engine/language"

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
	if problem.Reference != nil {
		kind.FollowReference(&problem.Kind, problem.Reference)
	}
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

// readTests reads the source that a problem puts before and after its solutions.
func (p *parser) readTests(problem *Problem, fields map[string]*yaml.Node) {
	k := &problem.Kind
	set(&p.reader, &k.SharedProcess, fields["shared_process"], "shared_process", parseBool)
	if n := fields["prefix"]; n != nil {
		if name, prefix, written := p.readOwnSource(n, "the prefix"); written != nil {
			k.PrefixName = name
			k.Prefix = prefix
			k.Syntax = written.Syntax
		}
	}
	n := fields["tests"]
	if n == nil {
		return
	}
	if fields["cases"] != nil {
		p.failf(fields["cases"], "a test program cannot have `cases`; remove that, or `tests`")
	}
	name, tests, written := p.readOwnSource(n, "the tests")
	if written == nil {
		return
	}
	syntax := written.Syntax
	if k.PrefixName != "" && !language.CanJoin(*k, written) {
		p.failf(fields["prefix"], "the prefix is in %s, but the tests are in %s; write both in one language", k.Syntax, syntax)
	}
	k.Syntax = syntax
	k.TestsName = name
	if err := kind.AddTests(k, tests); err != nil {
		p.failf(n, "%s: %v", name, err)
	}
}

// readOwnSource reads one file, whose extension gives its language. After a fault, the language is nil.
func (p *parser) readOwnSource(n *yaml.Node, what string) (name, source string, written *model.Language) {
	paths := p.expand(n, what)
	if len(paths) > 1 {
		p.failf(n, "%d files match; name one as %s", len(paths), what)
	}
	if len(paths) != 1 {
		return "", "", nil
	}
	name = paths[0]
	content, err := disk.ReadText(p.FS, name)
	if err != nil {
		p.failf(n, "cannot read %s: %v; name a source file as %s", name, disk.Reason(err), what)
		return "", "", nil
	}
	if written = p.Languages.OfFile(name); written == nil {
		p.failf(n, "%s is in no known language; give it the extension of one, such as .py", name)
		return "", "", nil
	}
	if _, err = language.SyntaxForPrefix(written); err != nil {
		p.failf(n, "%s: %v", name, err)
		return "", "", nil
	}
	return name, string(content), written
}
