package foreign

import (
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
)

// useStockChecker chooses the built-in comparison for one of the checkers that come with testlib.
func (r *reader) useStockChecker(name string) {
	checker, known := map[string]draft.Checker{
		"wcmp": {}, "ncmp": {}, "icmp": {}, "hcmp": {}, "yesno": {IgnoreCase: true}, "nyesno": {IgnoreCase: true},
		"rcmp4": {Tolerance: 1e-4}, "rcmp6": {Tolerance: 1e-6}, "rcmp9": {Tolerance: 1e-9}, "dcmp": {Tolerance: 1e-6},
		"acmp": {AbsoluteTolerance: 1.5e-6}, "rcmp": {AbsoluteTolerance: 1.5e-6}, "rncmp": {AbsoluteTolerance: 1.5e-5},
	}[name]
	r.Checker = checker
	if !known {
		r.unknownChecker(name)
	}
}

func (r *reader) unknownChecker(name string) {
	r.Unresolvedf("the checker %s is of no kind that Gavel has; set a `checker` that does the same", name)
}

func isSource(name string) bool {
	return slices.Contains(strings.Fields(".c .cc .cpp .cxx .py .java .go .rs .js"), path.Ext(name))
}

func isHeader(name string) bool { return slices.Contains([]string{".h", ".hpp"}, path.Ext(name)) }

// sourcesNamed lists the sources whose path, without the extension, is stem.
func (r *reader) sourcesNamed(stem string) (sources []string) {
	for _, name := range r.list(path.Dir(stem)) {
		if isSource(name) && strings.TrimSuffix(name, path.Ext(name)) == path.Base(stem) {
			sources = append(sources, path.Join(path.Dir(stem), name))
		}
	}
	return sources
}

// takeSources copies some sources of one folder, and the headers beside them. It returns the copies, those of the sources first.
func (r *reader) takeSources(role string, sources ...string) (copies []string) {
	dir := path.Dir(sources[0])
	for _, name := range r.list(dir) {
		if isHeader(name) {
			sources = append(sources, path.Join(dir, name))
		}
	}
	for _, source := range sources {
		target := path.Join("checkers", r.Name, role, path.Base(source))
		if err := r.takeFile(source, target); err != nil {
			r.faults = append(r.faults, err)
		}
		copies = append(copies, target)
	}
	return copies
}

// takeProgram copies a checker or an interactor.
func (r *reader) takeProgram(role, convention, source string, fullScore float64) draft.Program {
	if !isSource(source) {
		r.Unresolvedf("the %s %s is not a source in a language that Gavel has; set `%s: {%s: PATH}`", role, source, role, convention)
		return draft.Program{}
	}
	return draft.Program{Convention: convention, Path: r.takeSources(role, source)[0], FullScore: fullScore}
}
