package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/result"

	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/archive"
	"github.com/gavel/gavel/judge/internal/input/yamlfile"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

type competeReader struct {
	reader
	*Suite
	dir disk.Dir
}

// ReadCompete reads cargo-compete's testcases/a.yml for src/bin/a.rs. It returns nil if there is none.
func ReadCompete(dir disk.Dir, source string) (*Suite, error) {
	file := path.Join(source, "../../../testcases", fileStem(source)+".yml")
	if !strings.HasSuffix(path.Dir(dir.Path(source)), "/src/bin") {
		return nil, nil
	}
	if _, err := fs.Stat(dir, file); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	r := &competeReader{reader: reader{file: file}, Suite: &Suite{Files: []string{file}}, dir: dir}
	root, err := yamlfile.Read(dir, file, file)
	if yamlfile.SaysEmpty(err) {
		err = model.Faultf(file, 1, "it is empty; `cargo compete retrieve testcases` writes it again")
	}
	if err != nil {
		return r.Suite, err
	}
	r.readSuite(root)
	return r.Suite, cmp.Or(r.tooDeep, errors.Join(r.faults...))
}

func fileStem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// given reads a mapping without its nulls, which cargo-compete writes for what is not set.
func (r *competeReader) given(n *yaml.Node, what string, keys ...string) map[string]*yaml.Node {
	fields := r.fields(n, what, keys...)
	for key, value := range fields {
		if isNull(value) {
			delete(fields, key)
		}
	}
	return fields
}

func (r *competeReader) readSuite(root *yaml.Node) {
	fields := r.given(root, "the test suite", "type", "timelimit", "match", "cases", "extend")
	kind := ""
	set(&r.reader, &kind, fields["type"], "type", oneOf("Batch", "Interactive", "Unsubmittable"))
	if kind == "Interactive" {
		r.Needs = "interactor"
	}
	lacksMatch := kind == "Batch" && fields["match"] == nil
	isIncomplete := kind == "" || lacksMatch
	if len(r.faults) == 0 && isIncomplete {
		r.failf(root, "it lacks its type or its match; begin it with `type: Batch` and `match: Lines`")
	}
	set(&r.reader, &r.time, fields["timelimit"], "timelimit", parseSpacedDuration)
	r.checker = r.readMatch(fields["match"])
	for i, item := range r.items(fields["cases"]) {
		c := r.given(item, "a case", "name", "in", "out", "timelimit", "match")
		r.checkSameTerms(item, c)
		name := fmt.Sprintf("case%d", i+1)
		set(&r.reader, &name, c["name"], "name", parseText)
		if c["in"] == nil {
			r.failf(item, "the case has no `in`; give it its input")
			continue
		}
		r.add(name, r.readText(c["in"], "in"), r.readText(c["out"], "out"))
	}
	for _, item := range r.items(fields["extend"]) {
		r.readExtension(item)
	}
}

// parseSpacedDuration reads a time such as "2s 500ms".
func parseSpacedDuration(s string) (time.Duration, error) {
	if d, err := time.ParseDuration(strings.ReplaceAll(s, " ", "")); err == nil && d > 0 {
		s = fmt.Sprintf("%dms", d.Milliseconds())
	}
	return model.ParseDuration(s)
}

func (r *competeReader) readText(n *yaml.Node, what string) model.Blob {
	if n == nil {
		return nil
	}
	if n.Kind != yaml.ScalarNode {
		r.failf(n, "%s is %s; write it as text, after a |", what, describe(n))
	}
	return model.Text(n.Value)
}

func (r *competeReader) readMatch(n *yaml.Node) (checker result.Checker) {
	if n == nil {
		return checker
	}
	if n.Kind == yaml.ScalarNode {
		word := ""
		set(&r.reader, &word, n, "match", oneOf("Lines", "Exact", "SplitWhitespace"))
		checker.Compare = map[string]result.Comparison{"Lines": result.Lines, "Exact": result.Exact, "SplitWhitespace": result.Tokens}[word]
		return checker
	}
	fields := r.given(n, "match", "Float", "Checker")
	if fields["Checker"] != nil {
		r.Needs = "checker"
	}
	if fields["Float"] != nil {
		allowed := r.given(fields["Float"], "Float", "relative_error", "absolute_error")
		checker = result.Checker{Compare: result.Tokens, Numeric: true}
		set(&r.reader, &checker.RelativeTolerance, allowed["relative_error"], "relative_error", parseAllowedError)
		if err := model.CheckTolerance(checker.RelativeTolerance, 1); err != nil {
			r.failf(allowed["relative_error"], "%w", err)
		}
		set(&r.reader, &checker.AbsoluteTolerance, allowed["absolute_error"], "absolute_error", parseAllowedError)
	}
	return checker
}

func parseAllowedError(s string) (float64, error) {
	number, err := parseNumber(s)
	isSize := number >= 0 && !math.IsInf(number, 0)
	if err == nil && !isSize {
		err = fmt.Errorf("%q is not an allowed error; write one like 1e-6", s)
	}
	return number, err
}

// checkSameTerms refuses terms for only some cases, since a problem has one limit and one comparison.
func (r *competeReader) checkSameTerms(n *yaml.Node, fields map[string]*yaml.Node) {
	limit := r.time
	set(&r.reader, &limit, fields["timelimit"], "timelimit", parseSpacedDuration)
	hasOwnMatch := fields["match"] != nil && r.readMatch(fields["match"]) != r.checker
	if limit != r.time || hasOwnMatch {
		r.failf(n, "cases cannot have a timelimit or a match of their own; set it at the top of the file")
	}
}

// readExtension pairs the files that two globs name by their names without extensions.
func (r *competeReader) readExtension(n *yaml.Node) {
	fields := r.given(n, "extend", "type", "path", "in", "out", "timelimit", "match", "problem")
	kind := ""
	set(&r.reader, &kind, fields["type"], "type", oneOf("Text", "SystemTestCases"))
	if kind == "SystemTestCases" {
		r.failf(n, "SystemTestCases lie in cargo-compete's cache, where Gavel does not look; list their folder as `type: Text`, or remove this")
		return
	}
	if fields["path"] == nil || fields["in"] == nil || fields["out"] == nil {
		r.failf(n, "this needs a path, and globs for in and out, such as /in/*.txt")
		return
	}
	r.checkSameTerms(n, fields)
	folder, _ := r.scalar(fields["path"], "path")
	if !path.IsAbs(folder) {
		folder = path.Join(path.Dir(r.file), folder)
	}
	answers := map[string]model.Blob{}
	for _, file := range r.expand(folder, fields["out"]) {
		if answers[fileStem(file)] != nil {
			r.failf(n, "two answers are called %s; rename one", fileStem(file))
		}
		answers[fileStem(file)] = archive.File(r.dir, file)
	}
	used := map[string]bool{}
	for _, file := range r.expand(folder, fields["in"]) {
		r.add(text.Valid(fileStem(file)), archive.File(r.dir, file), answers[fileStem(file)])
		used[fileStem(file)] = true
	}
	for _, file := range r.expand(folder, fields["out"]) {
		if !used[fileStem(file)] {
			r.failf(n, "the answer %s has no input; add one, or remove it", file)
		}
	}
}

// expand reads a glob as .gitignore does. The folder need not be there, since cargo-compete names one in every file.
func (r *competeReader) expand(folder string, n *yaml.Node) (files []string) {
	pattern, _ := r.scalar(n, "the glob")
	if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	files, err := disk.Expand(r.dir, path.Join(folder, pattern))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		r.failf(n, "cannot read %s: %v", path.Join(folder, pattern), disk.Reason(err))
	}
	for _, file := range files {
		r.globbed = append(r.globbed, r.dir.Path(file))
	}
	return files
}
