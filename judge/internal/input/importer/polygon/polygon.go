// Package polygon reads the packages of Codeforces' Polygon.
package polygon

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/model"
)

const descriptorName = "problem.xml"

// Read reads a package, its problem.xml, or a contest of packages. It returns
// nothing if name is none of these.
func Read(fsys fs.FS, name string) ([]draft.Problem, error) {
	var problems []draft.Problem
	for _, file := range findDescriptors(fsys, name) {
		d, err := readDescriptor(fsys, file)
		if err != nil {
			return nil, err
		}
		if d == nil {
			continue
		}
		r := &reader{fsys: fsys, file: file, descriptor: d}
		for _, step := range []func() error{r.name, r.judging, r.checkerAndInteractor, r.grader, r.solutions, r.statement} {
			if err := step(); err != nil {
				return nil, err
			}
		}
		problems = append(problems, r.problem)
	}
	return problems, nil
}

func findDescriptors(fsys fs.FS, name string) []string {
	if isFile(fsys, name) {
		if strings.EqualFold(path.Base(name), descriptorName) {
			return []string{name}
		}
		return nil
	}
	if file := path.Join(name, descriptorName); isFile(fsys, file) {
		return []string{file}
	}
	if !isFile(fsys, path.Join(name, "contest.xml")) {
		return nil
	}
	var files []string
	entries, _ := fs.ReadDir(fsys, path.Join(name, "problems"))
	for _, entry := range entries {
		if file := path.Join(name, "problems", entry.Name(), descriptorName); isFile(fsys, file) {
			files = append(files, file)
		}
	}
	return files
}

func isFile(fsys fs.FS, name string) bool {
	info, err := fs.Stat(fsys, name)
	return err == nil && info.Mode().IsRegular()
}

// A reader makes a draft of one package.
type reader struct {
	fsys       fs.FS
	file       string // its problem.xml
	descriptor *descriptor
	set        *testset // the one that is imported
	problem    draft.Problem
}

func (r *reader) faultf(format string, args ...any) error {
	return model.Faultf(r.file, 0, format, args...)
}

// locate finds a file that problem.xml names, never outside the package.
func (r *reader) locate(name string) (string, bool) {
	name = path.Clean(slashed(name))
	file := path.Join(path.Dir(r.file), name)
	return file, fs.ValidPath(name) && isFile(r.fsys, file)
}

func slashed(name string) string { return strings.ReplaceAll(strings.TrimSpace(name), `\`, "/") }

// copyInto takes a file of the package into a folder, and returns its path there.
func (r *reader) copyInto(folder, name string) (string, error) {
	target := path.Join(folder, path.Base(slashed(name)))
	return target, r.copyAs(target, name)
}

func (r *reader) copyAs(target, name string) error {
	from, ok := r.locate(name)
	if !ok {
		return r.faultf("it names %q, which is not in the package; download the full Linux package again", name)
	}
	if slices.ContainsFunc(r.problem.Files, func(f draft.File) bool { return f.Path == target }) {
		return r.faultf("two of its files would become %s; rename one", target)
	}
	r.problem.Files = append(r.problem.Files, draft.File{Path: target, FS: r.fsys, From: from})
	return nil
}

func (r *reader) name() error {
	name := cmp.Or(strings.TrimSpace(r.descriptor.ShortName), path.Base(path.Dir(r.file)))
	if !isPlainName(name) {
		return r.faultf("%q cannot name a problem; set short-name to letters, digits and hyphens", name)
	}
	r.problem.Name = name
	r.problem.Format = "Polygon package"
	return nil
}

func isPlainName(name string) bool {
	return name != "" && name[0] != '.' && !strings.ContainsAny(name, "/\\:*?[]{}\x00")
}

func (r *reader) judging() error {
	judging := r.descriptor.Judging
	if len(judging.Testsets) == 0 {
		return r.faultf("it has no testset under <judging>; download the full Linux package")
	}
	chosen := max(0, slices.IndexFunc(judging.Testsets, func(s testset) bool { return s.Name == "tests" }))
	set := &judging.Testsets[chosen]
	r.set = set
	for i, other := range judging.Testsets {
		if i != chosen {
			r.problem.Notef("The testset %q is left out: only %q is imported.", other.Name, set.Name)
		}
	}
	if judging.RunCount > 1 {
		return r.faultf("it runs a solution %d times on each test, which Gavel does only by the ICPC convention; "+
			"import the problem as an ICPC multi-pass package", judging.RunCount)
	}
	p := &r.problem
	if judging.InputFile != "stdin" {
		p.InputFile = judging.InputFile
	}
	if judging.OutputFile != "stdout" {
		p.OutputFile = judging.OutputFile
	}
	for _, file := range []string{p.InputFile, p.OutputFile} {
		if file != "" && !isPlainName(file) {
			return r.faultf("%q cannot be a solution's file; give a name without a folder", file)
		}
	}
	var err error
	p.Limits.Time, err = model.ParseDuration(strings.TrimSpace(set.TimeLimit) + "ms")
	if err != nil {
		return r.faultf("the time-limit is %q; give it in milliseconds", set.TimeLimit)
	}
	p.Limits.Memory, err = model.ParseMemory(strings.TrimSpace(set.MemoryLimit) + "B")
	if err != nil {
		return r.faultf("the memory-limit is %q; give it in bytes, and at least 1048576", set.MemoryLimit)
	}
	if err := r.tests(set); err != nil {
		return err
	}
	return r.groups(set)
}

// statement joins the sections of the English statement, or else the first one's.
func (r *reader) statement() error {
	language := "english"
	if all := r.descriptor.Statements; len(all) > 0 && !slices.Contains(all, statement{language}) {
		language = all[0].Language
	}
	heading := r.problem.Name
	for _, t := range r.descriptor.Titles {
		if t.Language == language {
			heading = t.Value
		}
	}
	name := path.Join("cases", r.problem.Name, "statement")
	var body strings.Builder
	for _, section := range []string{"Legend", "Input", "Output", "Interaction", "Scoring", "Notes"} {
		file, ok := r.locate("statement-sections/" + language + "/" + strings.ToLower(section) + ".tex")
		if !ok {
			continue
		}
		data, err := readText(r.fsys, file)
		if err != nil {
			return err
		}
		if section != "Legend" {
			fmt.Fprintf(&body, "\n\\section*{%s}\n", section)
		}
		fmt.Fprintf(&body, "\n%s\n", strings.TrimSpace(strings.ReplaceAll(string(data), "\r\n", "\n")))
		r.problem.Statement = name + ".tex"
		r.problem.CopyAttachments(r.fsys, file)
	}
	if body.Len() > 0 {
		escaper := strings.NewReplacer(`\`, `\textbackslash{}`, "%", `\%`, "{", `\{`, "}", `\}`, "$", `\$`, "~", `\textasciitilde{}`)
		source := `\problemname{` + escaper.Replace(heading) + "}\n" + body.String()
		r.problem.Files = append(r.problem.Files, draft.File{Path: r.problem.Statement, Data: []byte(source)})
	} else if file, ok := r.locate("statements/.pdf/" + language + "/problem.pdf"); ok {
		r.problem.Statement = name + ".pdf"
		r.problem.Files = append(r.problem.Files, draft.File{Path: r.problem.Statement, FS: r.fsys, From: file})
	}
	return nil
}
