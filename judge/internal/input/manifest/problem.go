package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/bmatcuk/doublestar/v4"
	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine/harness"
	"github.com/gavel/gavel/judge/internal/input/archive"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

func (m *Manifest) newProblem(name string, limits model.Limits) *Problem {
	return &Problem{
		fsys:      m.FS,
		languages: m.Languages,
		unseeded:  map[string]int64{},
		Problem:   model.Problem{Name: name, Limits: limits, Checker: result.Checker{Compare: result.Tokens}},
	}
}

func (p *parser) readProblem(key, n *yaml.Node) {
	problem := p.newProblem(key.Value, p.limits)
	if strings.TrimSpace(problem.Name) == "" {
		p.failf(key, "a problem has no name; give it one")
	}
	before := len(p.faults)
	fields := p.fields(n, "problem "+problem.Name, "statement", "signature", "class", "limits", "checker", "cases", "solutions",
		"interactor", "passes", "files", "grader", "groups", "objective", "generator", "validator", "reference", "tests", "prefix", "prelude",
		"order", "unresolved", "shared_process")
	if len(p.items(fields["cases"])) == 0 && fields["tests"] == nil && len(p.faults) == before {
		p.failf(key, "problem %s has no cases; list them under `cases:`", problem.Name)
	}
	if fields["statement"] != nil {
		if paths := p.expand(fields["statement"], "the statement"); len(paths) > 0 {
			problem.Statement = paths[0]
			if info, err := fs.Stat(p.FS, paths[0]); err == nil && info.IsDir() {
				p.failf(fields["statement"], "the statement %s is a folder; name a file", paths[0])
			}
		}
	}
	problem.Unresolved = p.readTexts(fields["unresolved"], "an entry of `unresolved`")
	p.readSignature(problem, key, fields)
	p.readTests(problem, fields)
	p.readLimits(&problem.Limits, fields["limits"])
	p.readChecker(problem, fields["checker"])
	p.readProcedure(problem, fields)
	p.readScoring(problem, fields["groups"], fields["objective"])
	set(&p.reader, &problem.Order, fields["order"], "order", oneOf(model.TotalOrder, model.RelativeOrder))
	p.readTools(problem, fields)
	// A kind or a program that could not be read would break further rules.
	lacksKind := cmp.Or(fields["signature"], fields["tests"]) != nil && problem.Kind.Name == model.StdioKind
	lacksJury := problem.hasJury && cmp.Or(problem.CustomChecker, problem.Interactor) == nil
	if !lacksKind && !lacksJury {
		p.complete(problem, n)
	}
	for _, item := range p.items(fields["cases"]) {
		p.readCases(problem, item)
	}
	lacksSignature := cmp.Or(fields["signature"], fields["prelude"]) != nil && problem.Kind.Name != model.ClassKind
	if lacksSignature || fields["tests"] != nil {
		problem.sources = nil // nothing true can be said of them
	}
	listed := map[string]listing{}
	for _, item := range p.items(fields["solutions"]) {
		p.readSolutions(problem, item, listed)
	}
	p.Problems = append(p.Problems, problem)
}

func (p *parser) readSignature(problem *Problem, key *yaml.Node, fields map[string]*yaml.Node) {
	signature := fields["signature"]
	class := fields["class"]
	var prelude model.Prelude
	if n := fields["prelude"]; n != nil {
		prelude = model.LeetCode // even if it is misspelled, so that one fault does not lead to others
		set(&p.reader, &prelude, n, "prelude", oneOf(model.LeetCode))
	}
	name := prelude.DefaultClass(problem.Name)
	set(&p.reader, &name, class, "class", parseText)
	switch {
	case signature == nil && class != nil:
		p.failf(class, "there is a class but no signature; add `signature:`, or remove `class:`")
	case signature != nil && !harness.IsIdentifier(name):
		if class != nil {
			key = class
		}
		p.failf(key, "%q cannot be the name of a class; name the class with `class:`, in letters, digits and _", name)
	}
	var parsed *model.Signature
	set(&p.reader, &parsed, signature, "signature", func(s string) (*model.Signature, error) { return harness.ParseSignature(name, s) })
	if parsed != nil {
		problem.Kind = model.ClassOf(parsed)
	}
	problem.Kind.Prelude = prelude
}

// expand returns the files that a path or a glob names, and reports an error if there are none.
func (p *parser) expand(n *yaml.Node, what string) []string {
	pattern, ok := p.scalar(n, "the path of "+what)
	if !ok {
		return nil
	}
	paths, err := disk.Expand(p.FS, pattern)
	switch {
	case errors.Is(err, fs.ErrNotExist) && !disk.IsGlob(pattern):
		p.failf(n, "%s does not exist; %s", pattern, p.suggestPath(pattern))
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		p.failf(n, "cannot read %s: %v; correct the path", pattern, disk.Reason(err))
	case len(paths) == 0:
		p.failf(n, "nothing matches %s; paths are relative to the manifest", pattern)
	}
	p.origin.noteRead(n.Line, pattern, paths)
	return paths
}

func (p *parser) suggestPath(missing string) string {
	if strings.Contains(missing, `\`) {
		return "write paths with forward slashes"
	}
	// Find the first part of the path that is wrong.
	dir := path.Dir(path.Clean(missing))
	rest := ""
	name := path.Base(missing)
	entries, err := fs.ReadDir(p.FS, dir)
	for err != nil && dir != "." && dir != "/" {
		dir, name, rest = path.Dir(dir), path.Base(dir), path.Join(name, rest)
		entries, err = fs.ReadDir(p.FS, dir)
	}
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if nearest := text.Nearest(name, names); nearest != "" {
		return fmt.Sprintf("did you mean %q?", path.Join(dir, nearest, rest))
	}
	return "paths are relative to the manifest"
}

func (p *parser) readCases(problem *Problem, n *yaml.Node) {
	source := archive.Source{File: p.file, Line: n.Line, AnswerOptional: problem.hasJury}
	fields := map[string]*yaml.Node{"path": n}
	if n.Kind == yaml.MappingNode {
		before := len(p.faults)
		keys := []string{"path", "origin", "checker_args", "generator", "seeds", "size", "answers"}
		fields = p.fields(n, "a case", append(keys, archive.RecordKeys...)...)
		if len(p.faults) > before {
			return
		}
	}
	set(&p.reader, &source.Origin, fields["origin"], "origin", parseText)
	if args := fields["checker_args"]; args != nil {
		source.CheckerArgs = append([]string{}, p.readTexts(args, "an argument")...)
		if !problem.hasJury {
			p.failf(args, "the problem has no custom checker or interactor to take checker_args; remove them")
		}
	}
	record := archive.Record{}
	for _, key := range archive.RecordKeys {
		if fields[key] != nil {
			record[key] = p.value(fields[key])
		}
	}
	where := fields["path"]
	isGenerated := cmp.Or(fields["seeds"], fields["generator"]) != nil
	source.IsForReference = p.readAnswers(problem, fields["answers"])
	switch {
	case isGenerated && cmp.Or(where, fields["input"], fields["output"], fields["expected"]) != nil:
		p.failf(n, "this entry has both generated and other cases; make it two entries")
		return
	case isGenerated:
		source.Origin = cmp.Or(source.Origin, "generated")
		if source.Given = p.readGenerated(problem, fields); source.Given == nil {
			return
		}
	case fields["size"] != nil:
		p.failf(fields["size"], "size is for generated cases; add `seeds`, or remove it")
		return
	case where == nil:
		source.Inline = &record
	case len(record) > 0:
		p.failf(n, "this entry has both a path and a case of its own; make it two entries")
		return
	default:
		if source.Paths = p.expand(where, "the cases"); len(source.Paths) == 0 {
			return
		}
		p.origin.noteCases(where.Line, source.Paths)
		source.Base = path.Dir(source.Paths[0])
		if source.Paths[0] != path.Clean(where.Value) {
			source.Base, _ = doublestar.SplitPattern(path.Clean(where.Value))
		}
	}
	problem.sources = append(problem.sources, source)
}

// complete holds a problem to the rules, and reports each fault on the line of its field under n.
func (p *parser) complete(problem *Problem, n *yaml.Node) {
	p.failInFields(n, model.Complete(&problem.Problem))
}

func (p *parser) failInFields(n *yaml.Node, err error) {
	for _, fault := range model.Flatten(err) {
		if mistake, ok := errors.AsType[*model.FieldError](fault); ok {
			p.failf(p.nodeOf(n, mistake.Field), "%w", mistake.Err)
		}
	}
}

// nodeOf follows a field such as Limits.Wall or Scoring.Groups[2] from n, as far as the file has it.
func (p *parser) nodeOf(n *yaml.Node, field string) *yaml.Node {
	quiet := &reader{}
	for _, part := range strings.FieldsFunc(field, func(r rune) bool { return strings.ContainsRune(".[]", r) }) {
		entries := quiet.pairs(n, "")
		if index, err := strconv.Atoi(part); err == nil && index < len(entries) {
			return entries[index].key
		}
		if at := slices.IndexFunc(entries, func(entry pair) bool { return entry.key.Value == model.KeyOf(part) }); at >= 0 {
			n = entries[at].value
		}
	}
	return n
}
