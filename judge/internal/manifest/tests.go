package manifest

import (
	"fmt"
	"io/fs"

	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/kind"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// notWithTests lists the keys that mean nothing to a test program.
var notWithTests = []string{
	"signature", "cases", "checker", "interactor", "passes", "files", "groups", "objective", "generator", "validator", "reference",
}

// readTests reads the source that a problem puts before and after its solutions.
func (p *parser) readTests(problem *Problem, fields map[string]*yaml.Node) {
	k := &problem.Kind
	if n := fields["prefix"]; n != nil {
		if fields["signature"] != nil {
			p.failf(n, "a class problem cannot have `prefix`; remove that, or the signature")
		}
		k.PrefixName, k.Prefix, k.Syntax = p.readOwnSource(n, "the prefix")
	}
	n := fields["tests"]
	if n == nil {
		return
	}
	for _, key := range notWithTests {
		if fields[key] != nil {
			p.failf(fields[key], "a test program cannot have `%s`; remove that, or `tests`", key)
		}
	}
	name, tests, syntax := p.readOwnSource(n, "the tests")
	if syntax == "" {
		return
	}
	if k.Syntax != "" && k.Syntax != syntax {
		p.failf(fields["prefix"], "the prefix is in %s, but the tests are in %s; write both in one language", k.Syntax, syntax)
	}
	*k = model.Kind{Name: model.TestKind, Syntax: syntax, Prefix: k.Prefix, PrefixName: k.PrefixName, Tests: tests, TestsName: name}
	if err := kind.CheckTests(*k); err != nil {
		p.failf(n, "%s: %v", name, err)
	}
}

// readOwnSource reads one file, whose extension gives its language. After a fault, the syntax is "".
func (p *parser) readOwnSource(n *yaml.Node, what string) (name, source string, syntax model.Syntax) {
	paths := p.expand(n, what)
	if len(paths) > 1 {
		p.failf(n, "%d files match; name one as %s", len(paths), what)
	}
	if len(paths) != 1 {
		return "", "", ""
	}
	name = paths[0]
	content, err := fs.ReadFile(p.FS, name)
	if err == nil {
		content, err = text.Decode(content)
	}
	if err != nil {
		p.failf(n, "cannot read %s: %v; name a source file as %s", name, archive.Reason(err), what)
		return "", "", ""
	}
	language := p.Languages.OfFile(name)
	if language == nil {
		p.failf(n, "%s is in no known language; give it the extension of one, such as .py", name)
		return "", "", ""
	}
	if syntax, err = SyntaxForPrefix(language); err != nil {
		p.failf(n, "%s: %v", name, err)
	}
	return name, string(content), syntax
}

// SyntaxForPrefix gives the syntax of a language in which a problem has source of its own.
func SyntaxForPrefix(l *model.Language) (model.Syntax, error) {
	if l.Syntax == "" {
		return "", fmt.Errorf("a prefix or tests cannot be in %s; use a built-in language, or one that is based on one", l.Name)
	}
	return l.Syntax, nil
}
