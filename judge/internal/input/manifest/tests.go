package manifest

import (
	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/model"
)

// readTests reads the source that a problem puts before and after its solutions.
func (p *parser) readTests(problem *Problem, fields map[string]*yaml.Node) {
	k := &problem.Kind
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
