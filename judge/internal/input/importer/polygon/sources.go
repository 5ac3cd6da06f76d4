package polygon

import (
	"path"
	"regexp"
	"slices"
)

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
