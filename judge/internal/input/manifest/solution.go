package manifest

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A listing is where the manifest has a solution.
type listing struct {
	line, index int
	byGlob      bool
}

// readSolutions reads one entry. One that names a file outranks a glob that matches it.
func (p *parser) readSolutions(problem *Problem, n *yaml.Node, listed map[string]listing) {
	fields := map[string]*yaml.Node{"path": n}
	if n.Kind == yaml.MappingNode {
		before := len(p.faults)
		fields = p.fields(n, "a solution", "path", "expect", "permit", "score", "language", "entry", "name", "args", "env")
		if fields["path"] == nil {
			if len(p.faults) == before {
				p.failf(n, "this solution has no path; add `path:`")
			}
			return
		}
	}
	common := model.Solution{Source: model.Source{FS: p.FS}, Optional: p.optional}
	p.readExpectation(&common, problem, fields)
	set(&p.reader, &common.Language, fields["language"], "language", p.Languages.Named)
	set(&p.reader, &common.Entry, fields["entry"], "entry", parseText)
	files := p.expand(fields["path"], "the solution")
	givenName := p.readVariant(&common.Variant, problem, fields, len(files))
	for _, file := range files {
		solution := common
		here := listing{n.Line, len(problem.Solutions), givenName == "" && file != path.Clean(fields["path"].Value)}
		name := cmp.Or(givenName, file)
		solution.Name = text.Valid(name)
		solution.Path = file
		if givenName != "" {
			solution.FileName = text.Valid(file)
		}
		first, repeated := listed[name]
		hasBadLanguage := fields["language"] != nil && common.Language == nil
		isOutranked := repeated && here.byGlob && !first.byGlob
		if hasBadLanguage || isOutranked {
			continue
		}
		switch err := problem.Complete(&solution.Source); {
		case err != nil:
			p.failf(n, "%s %v", file, err)
		case !repeated:
			listed[name] = here
			problem.Solutions = append(problem.Solutions, solution)
		case first.byGlob && !here.byGlob:
			here.index = first.index
			listed[name] = here
			problem.Solutions[first.index] = solution
		default:
			p.failf(n, "%s is already listed on line %d; list it once, or give each entry its own `name`", name, first.line)
		}
	}
}

// readVariant reads how an entry runs its source, and returns the name that the entry gives itself, or "".
func (p *parser) readVariant(v *model.Variant, problem *Problem, fields map[string]*yaml.Node, files int) (name string) {
	v.Args = p.readTexts(fields["args"], "an argument")
	v.Env = p.readEnv(fields["env"])
	set(&p.reader, &name, fields["name"], "name", parseText)
	switch {
	case fields["name"] != nil && files > 1:
		p.failf(fields["name"], "%d files match, but a name is for one; name one file", files)
	case fields["name"] != nil && strings.TrimSpace(name) == "":
		p.failf(fields["name"], "the name is empty; write one, or remove the key")
	case strings.Contains(name, " @ "):
		p.failf(fields["name"], "a ranking writes \" @ \" before the name of a stored run; choose a name without it")
	case len(v.Args) > 0 && problem.Kind.Name != model.StdioKind:
		p.failf(fields["args"], "only a program with its own main function takes arguments; pass the values in `env`")
	case fields["env"] != nil && fields["env"].Kind != yaml.MappingNode:
		// A list may pass on the caller's values, which do not belong in a report.
		p.failf(fields["env"], "a solution's env maps names to values; write it as {NAME: value}")
	case strings.ContainsRune(strings.Join(slices.Concat(v.Args, v.Env), ""), 0):
		p.failf(fields["path"], "an argument or a variable has a NUL character, which no program can be given; remove it")
	}
	return name
}

func (p *parser) readExpectation(s *model.Solution, problem *Problem, fields map[string]*yaml.Node) {
	verdicts := func(key string, choices []result.Verdict) []result.Verdict {
		items := p.items(fields[key])
		list := make([]result.Verdict, len(items))
		for i, item := range items {
			set(&p.reader, &list[i], item, key, oneOf(choices...))
		}
		if fields[key] != nil && len(list) == 0 {
			p.failf(fields[key], "%s is empty; name a verdict, such as WA", key)
		}
		return list
	}
	s.Expect = verdicts("expect", model.Expectable)
	if fields["permit"] != nil {
		s.Permit = slices.DeleteFunc(verdicts("permit", append([]result.Verdict{result.AC}, model.Permissible...)), func(v result.Verdict) bool {
			return v == result.AC
		})
	}
	if n := fields["score"]; n != nil {
		s.Score = p.readRange(n)
		if problem.Scoring == nil {
			p.failf(n, "the problem has no score to expect; give it `groups` or an `objective`")
		}
		if fields["expect"] == nil && fields["permit"] == nil {
			s.Expect = append([]result.Verdict{result.AC}, model.Permissible...)
			s.Permit = model.Permissible
		}
	}
	if len(s.Expect) == 0 {
		s.Expect = []result.Verdict{result.AC}
	}
}

func (p *parser) graderFiles(n *yaml.Node) []string {
	var files []string
	for _, name := range p.expand(n, "the grader") {
		if info, err := fs.Stat(p.FS, name); err != nil || !info.IsDir() {
			files = append(files, name)
		} else if inside, err := build.FolderFiles(p.FS, name); err != nil {
			p.failf(n, "cannot read %s: %v", name, disk.Reason(err))
		} else {
			files = append(files, inside...)
		}
	}
	return files
}
