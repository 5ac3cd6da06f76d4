// Package icpc reads ICPC (Kattis) problem packages: legacy, 2023-07-draft and
// 2025-09, with DOMjudge's additions.
package icpc

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/model"
)

// A reader turns one package into a draft. Its paths start at the package.
type reader struct {
	fsys fs.FS
	root string
	draft.Problem
	meta
	cases   []testCase
	configs map[string]*config // by folder under data; "." is data itself
	// actualNames maps data/sample and data/secret to the package's spelling of them, which may differ in case.
	actualNames map[string]string
	faults      []error
}

// Read reads the package in the folder called name. It returns nil, nil if
// that is not a package.
func Read(fsys fs.FS, name string) ([]draft.Problem, error) {
	r := &reader{fsys: fsys, root: name, configs: map[string]*config{}, actualNames: map[string]string{}}
	if !r.isDir(".") || !r.isPackage() {
		return nil, nil
	}
	r.Name = draft.SafeName(path.Base(name))
	steps := []func(){
		r.readMeta, r.readLimits, r.findCases, r.readValidator, r.listCases,
		r.checkGraders, r.readScoring, r.readIncludes, r.readSubmissions, r.readStatement,
	}
	for _, step := range steps {
		step()
		if len(r.faults) > 0 {
			return nil, errors.Join(r.faults...)
		}
		if r.LeftOut != "" {
			break
		}
	}
	return []draft.Problem{r.Problem}, nil
}

// isPackage allows for a legacy package without problem.yaml, all of whose keys are optional.
func (r *reader) isPackage() bool {
	hasSettings := slices.ContainsFunc([]string{"problem.yaml", "domjudge-problem.ini"}, r.exists)
	hasLayout := r.isDir("data") && slices.ContainsFunc([]string{"submissions", "problem_statement", ".timelimit"}, r.exists)
	return hasSettings || hasLayout
}

func (r *reader) path(name string) string {
	for usual, actual := range r.actualNames {
		if name == usual || strings.HasPrefix(name, usual+"/") {
			return path.Join(r.root, actual+name[len(usual):])
		}
	}
	return path.Join(r.root, name)
}

func (r *reader) isDir(name string) bool { return draft.IsDir(r.fsys, r.path(name)) }

func (r *reader) exists(name string) bool {
	_, err := fs.Stat(r.fsys, r.path(name))
	return !errors.Is(err, fs.ErrNotExist)
}

func (r *reader) failf(file string, line int, format string, args ...any) {
	r.faults = append(r.faults, model.Faultf(r.path(file), line, format, args...))
}

func (r *reader) list(dir string) []string {
	names, err := draft.List(r.fsys, r.path(dir))
	if err != nil {
		r.failf(dir, 0, "cannot read the folder: %v", err)
	}
	return names
}

func (r *reader) walk(dir string) []string {
	names, err := draft.Walk(r.fsys, r.path(dir))
	if err != nil {
		r.failf(dir, 0, "cannot read the folder: %v", err)
	}
	return names
}

func (r *reader) copyData(from, to string) {
	r.Files = append(r.Files, draft.File{Path: to, FS: r.fsys, From: r.path(from)})
}

// copySource copies a file, and replaces each {{constant}} in it by its value.
func (r *reader) copySource(from, to string) {
	if r.constants == nil {
		r.copyData(from, to)
		return
	}
	r.Files = append(r.Files, draft.File{Path: to, Data: []byte(r.constants.Replace(string(r.bytes(from))))})
}

// readStatement prefers Markdown to LaTeX, that to PDF, and English to other languages.
func (r *reader) readStatement() {
	var all []string
	for _, dir := range []string{"statement", "problem_statement", "."} {
		for _, name := range r.list(dir) {
			if strings.HasPrefix(name, "problem.") && name != "problem.yaml" {
				all = append(all, path.Join(dir, name))
			}
		}
	}
	for _, ending := range []string{".en.md", "problem.md", ".en.tex", "problem.tex", ".md", ".tex", ".txt", ".en.pdf", ".pdf"} {
		if i := slices.IndexFunc(all, func(name string) bool { return strings.HasSuffix(name, ending) }); i >= 0 {
			r.Statement = path.Join("cases", r.Name, "statement"+path.Ext(ending))
			if path.Ext(ending) == ".pdf" {
				r.copyData(all[i], r.Statement)
			} else {
				r.copySource(all[i], r.Statement)
			}
			r.CopyAttachments(r.fsys, r.path(all[i]))
			return
		}
	}
	if len(all) > 0 {
		r.Notef("%s is left out: a statement must be Markdown, LaTeX, PDF or plain text", all[0])
	}
}
