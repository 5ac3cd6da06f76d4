package judge

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing/fstest"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/engine/harness"
	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/input/manifest"
	"github.com/gavel/gavel/judge/internal/model"
)

// model turns a problem into the engine's own form, and holds it to what a manifest could say.
func (p Problem) model(languages *manifest.Languages, terms *model.Project) (m *model.Problem, err error) {
	m = &model.Problem{Project: terms, Name: p.Name, Limits: p.Limits.model(), Checker: p.Checker, Passes: p.Passes, Files: p.Files}
	if m.Kind, err = p.kind(); err != nil {
		return nil, err
	}
	m.Kind.Prelude = model.Prelude(p.Prelude)
	m.HasComparison = p.Checker != Checker{}
	m.Kind.SharedProcess = p.SharedProcess
	if err := p.addOwnSource(languages, &m.Kind); err != nil {
		return nil, err
	}
	if m.CustomChecker, err = p.CustomChecker.model(languages, "CustomChecker", "checker"); err != nil {
		return nil, err
	}
	if m.Interactor, err = p.Interactor.model(languages, "Interactor", "interactor"); err != nil {
		return nil, err
	}
	if _, err := fileSystem(".", p.Grader); err != nil {
		return nil, model.InField("Grader", err)
	}
	m.Scoring = p.Scoring
	if err := model.Complete(m); err != nil {
		return nil, model.Flatten(err)[0]
	}
	m.Cases = make([]model.Case, len(p.Cases))
	for i, c := range p.Cases {
		if m.Cases[i], err = c.model(kind.CasesOf(m.Kind), i); err != nil {
			return nil, err
		}
	}
	if m.Kind.Name == model.TestKind {
		m.Cases = kind.TestCases(m.Kind)
	}
	return m, model.CompleteCases(m)
}

func (p Problem) kind() (model.Kind, error) {
	class := cmp.Or(p.Class, model.Prelude(p.Prelude).DefaultClass(p.Name))
	switch {
	case p.Signature == "" && p.Class != "":
		return model.Kind{}, model.FieldErrorf("Class", "there is a class but no Signature; add one")
	case p.Signature == "":
		return model.Kind{}, nil
	case !harness.IsIdentifier(class):
		return model.Kind{}, model.FieldErrorf("Class", "%q cannot be the name of a class; use letters, digits and _", class)
	}
	signature, err := harness.ParseSignature(class, p.Signature)
	if err != nil {
		return model.Kind{}, model.InField("Signature", err)
	}
	return model.ClassOf(signature), nil
}

// addOwnSource adds the problem's Prefix and Tests to its kind.
func (p Problem) addOwnSource(languages *manifest.Languages, k *model.Kind) error {
	switch {
	case p.Tests == "" && p.Prefix == "" && p.Language != "":
		return model.FieldErrorf("Language", "the problem has no Tests or Prefix to be in it; add one")
	case p.Tests == "" && p.Prefix == "":
		return nil
	case p.Language == "":
		return model.FieldErrorf("Language", "the problem does not say what its Tests or Prefix are written in; name the language")
	}
	written, err := languages.Named(p.Language)
	if err == nil {
		k.Syntax, err = language.SyntaxForPrefix(written)
	}
	if err != nil {
		return model.InField("Language", err)
	}
	k.Prefix = strings.TrimPrefix(p.Prefix, "\ufeff")
	if p.Tests == "" {
		return nil
	}
	return model.InField("Tests", kind.AddTests(k, strings.TrimPrefix(p.Tests, "\ufeff")))
}

func (l Limits) model() model.Limits {
	return model.Limits{
		Time: l.Time, Wall: l.Wall, Memory: l.Memory, Output: l.Output, Source: l.Source, Processes: l.Processes,
		Compile: l.CompileTime, Jury: l.CheckerTime,
	}
}

func (c Case) model(k kind.Cases, index int) (model.Case, error) {
	m := model.Case{Name: cmp.Or(c.Name, strconv.Itoa(index+1)), Group: c.Group, CheckerArgs: c.CheckerArgs}
	fail := func(field string, err error) (model.Case, error) {
		return m, model.InField(fmt.Sprintf("Cases[%d].%s", index, field), err)
	}
	var err error
	if m.Input, err = k.ReadInput(c.Input); err != nil {
		return fail("Input", err)
	}
	if c.NoAnswer && c.Output != "" {
		return fail("Output", errors.New("the case has NoAnswer too; set only one"))
	}
	if c.NoAnswer {
		return m, nil
	}
	m.Answer, err = k.ReadAnswer(c.Output)
	return fail("Output", err)
}

func (p *Program) model(languages *manifest.Languages, field, name string) (*model.Jury, error) {
	if p == nil {
		return nil, nil
	}
	source, err := newSource(languages, field+".", name, p.Language, p.Source, p.Files)
	if err != nil {
		return nil, err
	}
	if err := languages.CompleteTool(&source); err != nil {
		return nil, model.FieldErrorf(field+".Source", "it %w", err)
	}
	info := result.JuryInfo{Convention: result.Convention(p.Convention), Name: source.Name, Args: p.Args, FullScore: p.FullScore}
	return &model.Jury{JuryInfo: info, Source: source, AcceptsEmpty: p.AcceptsEmpty}, nil
}

func (s Submission) model(languages *manifest.Languages, problem *model.Problem, grader map[string]string) (
	solution model.Solution, options engine.Options, err error,
) {
	options = engine.Options{Repeat: s.Repeat, KeepOutput: s.KeepOutput}
	if options.Stop, err = stopRule(s.All, s.FailFast); err != nil {
		return solution, options, err
	}
	source, err := newSource(languages, "", "solution", s.Language, s.Source, s.Files)
	if err != nil {
		return solution, options, err
	}
	graderFS, _ := fileSystem(".", grader) // the problem has checked it
	err = languages.Complete(&source, problem.Kind, graderFS, slices.Sorted(maps.Keys(grader)))
	if err != nil {
		err = model.FieldErrorf("Language", "the source %w", err)
	}
	return model.ExpectedToPass(source), options, err
}

// newSource holds a text in memory: as one file, or with its other files as a folder. prefix goes before the names of fields.
func newSource(languages *manifest.Languages, prefix, name, languageName, text string, files map[string]string) (model.Source, error) {
	language, err := languages.Named(languageName)
	if err != nil {
		return model.Source{}, model.InField(prefix+"Language", err)
	}
	if len(files) == 0 {
		return model.SourceOfText(name, language, text), nil
	}
	entry := model.SourceOfText("main", language, text).Path
	folder, err := fileSystem(name, files)
	if _, clashes := files[entry]; clashes {
		err = fmt.Errorf("%s is what the source itself is called; give that file another name", entry)
	}
	if err != nil {
		return model.Source{}, model.InField(prefix+"Files", err)
	}
	folder[path.Join(name, entry)] = &fstest.MapFile{Data: []byte(text)}
	return model.Source{Name: name, FS: folder, Path: name, Entry: entry, Language: language}, nil
}

func fileSystem(dir string, files map[string]string) (fstest.MapFS, error) {
	fsys := fstest.MapFS{}
	for name, content := range files {
		if !fs.ValidPath(name) || name == "." || strings.ContainsRune(name, 0) {
			return nil, fmt.Errorf("%q is not a path inside a folder; write one such as lib/a.h", name)
		}
		for parent := path.Dir(name); parent != "."; parent = path.Dir(parent) {
			if _, isFile := files[parent]; isFile {
				return nil, fmt.Errorf("%s is both a file and a folder; rename one", parent)
			}
		}
		fsys[path.Join(dir, name)] = &fstest.MapFile{Data: []byte(content)}
	}
	return fsys, nil
}
