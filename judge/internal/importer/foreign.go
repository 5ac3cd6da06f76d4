package importer

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
)

// A foreignFormat is another judge's layout, of which only the cases are taken.
type foreignFormat struct {
	judge, file string
	// caseFolder, if a problem has it, holds all of the cases.
	caseFolder string
	// convention is that of every checker in this format, or "" if they vary.
	convention string
	// advice pairs what the file may say with the manifest's keys for it.
	advice [][2]string
}

const (
	limitsKeys    = "`limits: {time: TIME, memory: SIZE}`"
	toleranceKeys = "`checker: {tolerance: NUMBER}`"
	filesKeys     = "`files: {input: NAME, output: NAME}`"
	groupsKeys    = "`groups: {NAME: {cases: GLOB, points: NUMBER}}`"
	graderKeys    = "`grader: [SOURCE, HEADER]`"
)

var hydro = foreignFormat{judge: "Hydro", file: "config.yaml", caseFolder: "testdata", advice: [][2]string{
	{"time and memory", limitsKeys}, {"filename", filesKeys}, {"subtasks", groupsKeys}, {"user_extra_files", graderKeys},
}}

var foreignFormats = []foreignFormat{
	{judge: "CMS", file: "task.yaml", caseFolder: "input", convention: "cms", advice: [][2]string{
		{"time_limit and memory_limit", limitsKeys},
		{"infile and outfile, unless they are empty", filesKeys},
		{"the subtasks, which may be in gen/GEN", groupsKeys},
		{"a grader, which would be in sol/", graderKeys},
	}},
	{judge: "DMOJ", file: "init.yml", advice: [][2]string{
		{"the limits, which DMOJ keeps on its site", limitsKeys}, {"the checker floats", toleranceKeys}, {"points and batches", groupsKeys},
		{"a signature_grader", graderKeys},
	}},
	{judge: "UOJ", file: "problem.conf", convention: "testlib", advice: [][2]string{
		{"time_limit and memory_limit", limitsKeys}, {"a use_builtin_checker such as rcmp4", toleranceKeys}, {"subtasks", groupsKeys},
		{"with_implementer", graderKeys},
	}},
	{judge: "library-checker", file: "info.toml", caseFolder: "in", convention: "testlib", advice: [][2]string{{"timelimit", limitsKeys}}},
	hydro,
}

func (p place) hasFile(name string) bool {
	info, err := fs.Stat(p.fsys, path.Join(p.name, name))
	return err == nil && !info.IsDir()
}

// foreignFormatOf looks for another judge's settings in a problem's folder, and
// in its folders of cases. It returns nil if there are none.
func foreignFormatOf(p place) *foreignFormat {
	for _, folder := range append([]place{p}, caseFoldersIn(p)...) {
		for i, format := range foreignFormats {
			if folder.hasFile(format.file) && (format.judge != hydro.judge || hasHydroConfig(folder)) {
				return &foreignFormats[i]
			}
		}
	}
	if isHydro(p) {
		format := hydro
		format.file = "problem.yaml"
		return &format
	}
	return nil
}

// hasHydroConfig tells Hydro's config.yaml from any other program's, by where it is or by its keys.
func hasHydroConfig(p place) bool {
	if path.Base(p.name) == hydro.caseFolder || p.child(hydro.caseFolder).isDir() {
		return true
	}
	const keys = `time|memory|subtasks|cases|checker|checker_type|interactor|filename|user_extra_files|judge_extra_files`
	content, _ := fs.ReadFile(p.fsys, path.Join(p.name, hydro.file))
	return regexp.MustCompile(`(?m)^\x{FEFF}?['"]?(` + keys + `)['"]?\s*:`).Match(content)
}

// isHydro tells Hydro's problem.yaml from an ICPC package's, whose cases are in data/.
func isHydro(p place) bool {
	return p.hasFile("problem.yaml") && p.child(hydro.caseFolder).isDir() && !p.child("data").isDir()
}

// notes say what was not read, and how to write it in the manifest.
func (f *foreignFormat) notes() []string {
	notes := []string{fmt.Sprintf("the limits, checker and scoring in %s's %s were not read, "+
		"so verdicts may be wrong until you give them to the problem in judge.yaml", f.judge, f.file)}
	for _, advice := range f.advice {
		notes = append(notes, fmt.Sprintf("for %s, write %s", advice[0], advice[1]))
	}
	return notes
}
