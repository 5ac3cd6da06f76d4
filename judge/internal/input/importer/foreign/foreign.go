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

// LibraryChecker reads nothing, and says so.
func LibraryChecker(r *reader) {
	r.Unresolvedf("library-checker's info.toml and checker.cpp are not read; copy the checker, and set `checker: {testlib: PATH}`")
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
