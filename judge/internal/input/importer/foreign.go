package importer

import (
	"io/fs"
	"path"
	"regexp"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/input/importer/foreign"
)

// A foreignFormat is another judge's layout.
type foreignFormat struct {
	judge, file string
	// caseFolder, if a problem has it, holds all of the cases.
	caseFolder string
	read       foreign.Format
}

var hydro = foreignFormat{judge: "Hydro", file: "config.yaml", caseFolder: "testdata", read: foreign.Hydro}

var foreignFormats = []foreignFormat{
	{judge: "CMS", file: "task.yaml", caseFolder: "input", read: foreign.CMS},
	{judge: "DMOJ", file: "init.yml", read: foreign.DMOJ},
	{judge: "UOJ", file: "problem.conf", read: foreign.UOJ},
	hydro,
}

func (p place) hasFile(name string) bool {
	info, err := fs.Stat(p.fsys, path.Join(p.name, name))
	return err == nil && !info.IsDir()
}

// findSettings looks for another judge's settings in a problem's folder, and
// in its folders of cases. The format is nil if there are none.
func findSettings(p place) (format *foreignFormat, folder place) {
	for _, folder := range append([]place{p}, caseFoldersIn(p)...) {
		for i, format := range foreignFormats {
			isLookalike := format.judge == hydro.judge && !hasHydroConfig(folder)
			if folder.hasFile(format.file) && !isLookalike {
				return &foreignFormats[i], folder
			}
		}
	}
	if isHydro(p) {
		return &hydro, p.child(hydro.caseFolder)
	}
	return nil, p
}

func isForeign(p place) bool {
	format, _ := findSettings(p)
	return format != nil
}

// readForeign fills in a problem from the settings in the first of layers that has some. It returns their format, or nil.
func readForeign(problem *draft.Problem, layers []place) (*foreignFormat, error) {
	for _, layer := range layers {
		if format, folder := findSettings(layer); format != nil {
			problem.Format = format.judge + " problem"
			return format, foreign.Read(problem, format.read, folder.fsys, path.Join(folder.name, format.file))
		}
	}
	return nil, nil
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
