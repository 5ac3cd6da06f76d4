package polygon

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
)

// language is Gavel's name for a source's type, or "" if it has none.
func (s source) language() (name, extension string) {
	has := func(prefix string) bool { return strings.HasPrefix(s.Type, prefix) }
	switch {
	case has("cpp.") && strings.Contains(s.Type, "++23"):
		return "cpp23", ""
	case has("cpp.") && strings.Contains(s.Type, "++20"):
		return "cpp20", ""
	case has("cpp."):
		return "cpp", ".cpp"
	case has("c."):
		return "c", ".c"
	case has("python.3"), has("python.pypy3"):
		return "python", ".py"
	case has("javascript"):
		return "javascript", ".js"
	case has("java"):
		return "java", ".java"
	case has("rust"):
		return "rust", ".rs"
	case s.Type == "go", has("go."):
		return "go", ".go"
	}
	return "", ""
}

// statedLanguage is the language, unless the file's extension tells it.
func (s source) statedLanguage() string {
	name, extension := s.language()
	if extension != "" && path.Ext(s.Path) == extension {
		return ""
	}
	return name
}

func (r *reader) checkerAndInteractor() (err error) {
	checker, interactor := r.descriptor.Assets.Checker, r.descriptor.Assets.Interactor
	for _, name := range unread(r.descriptor.Assets.Others, "validator", "validators") {
		r.problem.Unresolvedf("<%s> in <assets> is not read; if it bears on verdicts or scores, make the `checker` or `groups` do its work",
			name)
	}
	if interactor != nil {
		r.problem.Interactor, err = r.copyProgram("interactor", interactor)
		if err != nil {
			return err
		}
		r.problem.InputFile, r.problem.OutputFile = "", ""
		// testlib's interactors count these arguments among their files, and so fail.
		if r.asksForGroup(interactor) {
			r.problem.Unresolvedf("the interactor is not told the testset and the group, which it asks for; put them in the input")
		}
	}
	// Of the stock checkers only wcmp is exactly a built-in comparison, the
	// default one. The others refuse +1 or 007, or count lines in their own way.
	isBuiltIn := checker != nil && checker.Name == "std::wcmp.cpp" && interactor == nil
	if checker == nil || isBuiltIn {
		return nil
	}
	if checker.Type != "" && checker.Type != "testlib" {
		return r.faultf("its checker is of the type %q; use a testlib checker", checker.Type)
	}
	r.problem.Checker.Program, err = r.copyProgram("checker", checker)
	if err != nil {
		return err
	}
	if r.asksForGroup(checker) {
		r.tellCheckerOfGroups()
	}
	return nil
}

// unread names the elements that are not known to be harmless.
func unread(elements []element, harmless ...string) (names []string) {
	for _, e := range elements {
		if !slices.Contains(harmless, e.XMLName.Local) {
			names = append(names, e.XMLName.Local)
		}
	}
	return names
}

// copyProgram copies a checker or an interactor, with the resources that it may use.
func (r *reader) copyProgram(role string, p *program) (draft.Program, error) {
	language, _ := p.Source.language()
	if language == "" {
		return draft.Program{}, r.faultf("its %s, %s, is in %q, a language that Gavel lacks; rewrite it in C++ or Python 3",
			role, p.Source.Path, p.Source.Type)
	}
	folder := path.Join("checkers", r.problem.Name, role)
	imported := draft.Program{Convention: "testlib", Language: p.Source.statedLanguage()}
	imported.FullScore = r.fullScore(role, p)
	name := path.Base(slashed(p.Source.Path))
	needsFolder := false
	for _, res := range r.descriptor.Resources {
		if !res.usableFrom(language) || res.Path == p.Source.Path {
			continue
		}
		copied, err := r.copyInto(folder, res.Path)
		if err != nil {
			return imported, err
		}
		needsFolder = needsFolder || path.Base(copied) != "testlib.h"
	}
	if needsFolder && language == "python" {
		name = "__main__.py"
	}
	imported.Path = path.Join(folder, name)
	if needsFolder {
		imported.Path = folder
	}
	return imported, r.copyAs(path.Join(folder, name), p.Source.Path)
}

func (res resource) usableFrom(language string) bool {
	switch path.Ext(res.Path) {
	case ".h", ".hh", ".hpp", ".hxx", ".inc":
		return language == "c" || strings.HasPrefix(language, "cpp")
	case ".py":
		return language == "python" && !res.forSolutions()
	}
	return false
}

func (res resource) forSolutions() bool { return slices.Contains(res.Assets, asset{"solution"}) }

func (r *reader) grader() error {
	for _, res := range r.descriptor.Resources {
		if !res.forSolutions() {
			continue
		}
		copied, err := r.copyInto(path.Join("checkers", r.problem.Name, "grader"), res.Path)
		if err != nil {
			return err
		}
		r.problem.Grader = append(r.problem.Grader, copied)
	}
	return nil
}

func expectation(tag string) (expect, permit []string) {
	switch tag {
	case "main", "accepted":
		return []string{"AC"}, nil
	case "wrong-answer", "presentation-error":
		return []string{"WA"}, nil
	case "time-limit-exceeded":
		return []string{"TLE"}, nil
	case "time-limit-exceeded-or-accepted":
		return []string{"AC"}, []string{"TLE"}
	case "time-limit-exceeded-or-memory-limit-exceeded":
		return []string{"TLE", "MLE"}, nil
	case "memory-limit-exceeded":
		return []string{"MLE"}, nil
	case "rejected":
		return []string{"WA", "TLE", "MLE", "OLE", "RE"}, nil
	}
	return nil, nil
}

func (r *reader) solutions() error {
	givesPoints := r.givesPoints()
	for _, s := range r.descriptor.Assets.Solutions {
		if language, _ := s.Source.language(); language == "" {
			r.problem.Notef("%s is left out: it is in %q, a language that Gavel lacks.", s.Source.Path, s.Source.Type)
			continue
		}
		expect, permit := expectation(s.Tag)
		if expect == nil {
			r.problem.Notef("%s is left out: its tag, %q, names no verdict that a solution can get.", s.Source.Path, s.Tag)
			continue
		}
		copied, err := r.copyInto(path.Join("solutions", r.problem.Name), s.Source.Path)
		if err != nil {
			return err
		}
		for _, name := range unread(s.Others, "binary") {
			r.problem.Notef("<%s> in the solution %s is not read.", name, s.Source.Path)
		}
		solution := draft.Solution{Path: copied, Language: s.Source.statedLanguage(), Expect: expect, Permit: permit}
		// A checker that gives a part of the points has rejected nothing by
		// Gavel's verdicts, so the tag is about the score.
		if givesPoints && slices.Contains(expect, "WA") {
			// Scores are compared within a millionth of their size.
			full := r.fullMarks()
			solution.Expect = []string{"AC", "WA"}
			solution.Score = []float64{0, max(0, full-max(1e-3, full/1e5))}
			if s.Tag == "rejected" {
				solution.Expect = nil
			}
		}
		r.problem.Solutions = append(r.problem.Solutions, solution)
	}
	return nil
}

func (r *reader) fullMarks() (sum float64) {
	for _, g := range r.problem.Groups {
		sum += *g.Points
	}
	return sum
}

// This file searches the sources of checkers and interactors for what problem.xml does not say.

// These match the uses of testlib's two kinds of score, in C++ or in a program that imitates testlib.
const (
	pointsPattern  = `\b(quitp|_points)\b|["'\x60]points\b|(?i:exit)\s*\(\s*7\s*\)`
	partialPattern = `\b(_pc|_partially)\b|["'\x60]partially correct\b`
)

// partialScale is the N of _pc(N) that means full marks. testlib.h sets none; Codeforces' guide to checkers sets this.
const partialScale = 200

// mentions reports whether pattern occurs in a program's source, or in a resource that it may use other than
// testlib itself.
func (r *reader) mentions(p *program, pattern string) bool {
	if p == nil {
		return false
	}
	language, _ := p.Source.language()
	names := []string{p.Source.Path}
	for _, res := range r.descriptor.Resources {
		base := path.Base(slashed(res.Path))
		if res.usableFrom(language) && base != "testlib.h" && base != "testlib.py" {
			names = append(names, res.Path)
		}
	}
	re := regexp.MustCompile(pattern)
	return slices.ContainsFunc(names, func(name string) bool {
		file, ok := r.locate(name)
		if !ok {
			return false
		}
		source, _ := readText(r.fsys, file)
		return re.Match(source)
	})
}

// asksForGroup reports whether a program reads its testset or group. Only such a program gets those arguments,
// since an old testlib.h refuses them.
func (r *reader) asksForGroup(p *program) bool {
	return r.mentions(p, `\bchecker\s*\.\s*(testset|group)\b|\bget(Testset|Group)\s*\(\s*\)|--(testset|group)\b`)
}

// givesPoints reports whether the checker or the interactor can give a score.
func (r *reader) givesPoints() bool {
	if len(r.problem.Groups) == 0 {
		return false
	}
	if r.descriptor.Judging.PointsInPercent && r.problem.Checker.Path+r.problem.Interactor.Path != "" {
		return true
	}
	const scorePattern = pointsPattern + "|" + partialPattern
	return r.mentions(r.descriptor.Assets.Checker, scorePattern) || r.mentions(r.descriptor.Assets.Interactor, scorePattern)
}

// fullScore is the score by which a program gives a test full marks, or 0 if its scores are points.
func (r *reader) fullScore(role string, p *program) float64 {
	if len(r.problem.Groups) == 0 {
		return 0
	}
	partial := r.mentions(p, partialPattern)
	switch {
	case r.descriptor.Judging.PointsInPercent:
		if partial {
			r.problem.Unresolvedf("the %s's _pc(N) is read as N percent, like its points; if it is not, have it use quitp", role)
		}
		return 100
	case !partial:
		return 0
	case r.mentions(p, pointsPattern):
		r.problem.Unresolvedf("the %s gives both points and _pc(N), so N is read as points, not as a share; use only one of the two", role)
		return 0
	}
	r.problem.Unresolvedf("the package gives the %s's _pc(N) no scale, so N is read as out of %d; change `full_score` if it is not",
		role, partialScale)
	return partialScale
}
