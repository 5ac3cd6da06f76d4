// Package foreign reads the settings of CMS, DMOJ, UOJ and Hydro problems. A key
// that is neither read nor known to be harmless is unresolved.
package foreign

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/input/yamlfile"
	"github.com/gavel/gavel/judge/internal/model"
)

// A Format reads one judge's settings.
type Format func(*reader)

// A reader fills in one problem. Its paths start at dir.
type reader struct {
	*draft.Problem
	fsys   fs.FS
	file   string // the settings, from the root of fsys
	dir    string
	zip    fs.FS // holds the cases that dir lacks; may be nil
	groups []group
	faults []error
}

// Read fills in a named problem from the settings in file. If they do not list its cases, those are left to the caller.
func Read(p *draft.Problem, format Format, fsys fs.FS, file string) error {
	r := &reader{Problem: p, fsys: fsys, file: file, dir: path.Dir(file)}
	format(r)
	if p.LeftOut != "" || len(r.faults) > 0 {
		return errors.Join(r.faults...)
	}
	if p.Limits.Time == 0 || p.Limits.Memory == 0 {
		r.Unresolvedf("%s does not give both limits; set `limits: {time: TIME, memory: SIZE}`", path.Base(file))
	}
	if len(r.groups) == 0 {
		r.Unresolvedf("no list of cases was read from %s, so all are taken, unscored; check `cases`, and set `groups`", path.Base(file))
	}
	return r.takeGroups()
}

func (r *reader) failf(format string, args ...any) {
	r.faults = append(r.faults, model.Faultf(r.file, 0, format, args...))
}

func (r *reader) path(name string) string { return path.Join(r.dir, name) }

// has reports whether a name is that of a file inside the problem.
func (r *reader) has(name string) bool {
	info, err := fs.Stat(r.fsys, r.path(name))
	return fs.ValidPath(path.Clean(name)) && err == nil && !info.IsDir()
}

func (r *reader) list(dir string) []string {
	names, err := draft.List(r.fsys, r.path(dir))
	if err != nil {
		r.faults = append(r.faults, err)
	}
	return names
}

// text is the content of a file of settings, or "" if that is missing.
func (r *reader) text(file string) string {
	data, err := draft.ReadText(r.fsys, file, 16*model.MB, "it cannot be a problem's settings")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		r.faults = append(r.faults, err)
	}
	return strings.ReplaceAll(string(data), "\u00a0", " ")
}

func (r *reader) decode(into any) {
	content := r.text(r.file)
	r.faults = append(r.faults, yamlfile.Decode([]byte(content), r.file, into)...)
}

func (r *reader) checkYAML(err error) {
	r.faults = append(r.faults, yamlfile.Faults(r.file, err)...)
}

// others are the keys of a mapping that are not read.
type others map[string]any

// checkOthers leaves unresolved each key that the pattern harmless does not match.
func (r *reader) checkOthers(keys others, harmless string) {
	isHarmless := regexp.MustCompile("^(" + harmless + ")$").MatchString
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if !isHarmless(key) {
			r.Unresolvedf("`%s` in %s is not read; if it bears on verdicts or scores, give this problem the keys that do its work",
				key, path.Base(r.file))
		}
	}
}

// quantity reads a limit, which is in unit unless it names its own. It is 0 if it is not given.
func quantity[T any](r *reader, key, value, unit string, parse func(string) (T, error)) (limit T) {
	if value == "" {
		return limit
	}
	if _, err := strconv.ParseFloat(value, 64); err == nil {
		value += unit
	}
	limit, err := parse(value)
	if err != nil {
		r.failf("%s: %v", key, err)
	}
	return limit
}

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
